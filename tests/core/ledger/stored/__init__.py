"""A ledger of each format, as SQL. Once its format is released, a file never changes."""
