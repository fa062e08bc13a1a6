"""Exchanges with a model, from the first prompt to a result. They store nothing."""
