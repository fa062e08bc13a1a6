"""Working with text in English, Chinese and Japanese."""
