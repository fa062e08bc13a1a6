"""The chat bot and the `magi` command."""
