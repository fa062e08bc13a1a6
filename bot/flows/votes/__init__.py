"""Asking the council, and what follows a verdict."""
