"""What agents, CI and the panel call, and how they are let in."""
