"""A strict stand-in for Discord, built on simcord."""
