"""A strict Slack on loopback, and the Stage that plays people in it."""
