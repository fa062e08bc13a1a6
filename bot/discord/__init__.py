"""Discord: events in, payloads out. Its limits and escaping live here."""
