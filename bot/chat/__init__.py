"""The neutral vocabulary that flows speak and adapters translate."""
