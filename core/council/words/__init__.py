"""The vocabulary of critical matters."""
