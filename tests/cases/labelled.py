"""Scoring a rule on the model-labelled lines in this folder."""

import json
from pathlib import Path


def share_flagged(name, field, label, rule):
    """Of the lines with this label, the share for which the rule answers yes."""
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text("utf-8").splitlines()
    texts = [case["text"] for case in map(json.loads, lines) if case[field] is label]
    return sum(bool(rule(text)) for text in texts) / len(texts)
