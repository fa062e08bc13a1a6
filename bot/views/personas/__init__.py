"""The personas, their versions and their editor."""
