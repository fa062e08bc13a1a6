"""Drafts and posted plans."""
