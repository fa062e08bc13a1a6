"""What each command, click and submit calls and shows. Written once for all platforms."""
