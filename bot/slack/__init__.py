"""Slack: events in, payloads out."""
