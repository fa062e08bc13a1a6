"""The vocabulary of critical matters, and the means to find words in a text."""
