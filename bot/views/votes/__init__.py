"""A vote's card, thread and forms."""
