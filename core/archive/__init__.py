"""The ledger as files: JSON Lines to carry it elsewhere, and Markdown to read."""
