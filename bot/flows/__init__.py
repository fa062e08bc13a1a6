"""What each command, click and submit does, and who may do it. Written once for all platforms."""
