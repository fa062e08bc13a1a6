"""Everything that is stored: the tables, and one module of queries for each subject."""
