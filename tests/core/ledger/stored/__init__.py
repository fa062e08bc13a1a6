"""A ledger of each format, as SQL, and its export. Once released, a file never changes."""
