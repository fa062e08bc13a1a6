"""Keeps posted cards and threads in step with the ledger. It subscribes to the service."""
