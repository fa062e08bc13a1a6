"""The long-running process behind `magi serve`."""
