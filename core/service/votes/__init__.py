"""A vote, from its question to its poll and its outcome."""
