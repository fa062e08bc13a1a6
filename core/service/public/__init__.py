"""What programs send and get back, the same over HTTP and MCP. Importing it loads no ledger."""
