"""The HTTP API under `/magi/api/`. A route only parses, calls one use case and maps its errors."""
