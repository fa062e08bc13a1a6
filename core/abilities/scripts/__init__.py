"""The engines that run scripts, each in a sandbox and under one watchdog."""
