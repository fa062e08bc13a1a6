"""MAGI as the terminal, MCP and the gate call it: on the ledger itself, or on a server."""
