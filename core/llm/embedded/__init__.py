"""A small model that runs in this process, for those who have named no other."""
