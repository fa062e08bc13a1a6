"""Scoring a rule on the model-labelled lines in this folder."""

import json
from pathlib import Path


def share_flagged(name, field, label, rule):
    """Of the lines with this label, the share for which the rule answers yes."""
    lines = Path(__file__).with_name(f"{name}.jsonl").read_text("utf-8").splitlines()
    texts = [case["text"] for case in map(json.loads, lines) if case[field] is label]
    return sum(bool(rule(text)) for text in texts) / len(texts)


# Made up, and put in place here so that no scanner finds one in the lines.
PASSWORDS = ("Xk9#mP2vLq7", "hunter22", "Summer2024!", "q7Rt2zLw9KpB")
KEYS = {"‹hex›": "3f9a1c7e5b2d4860" * 2, "‹token›": "Zq8xT2mLp0Rk7VwN4b" * 2}


def hides_its_secret(mask, line):
    """Whether masking hides what is put into a line of secrets.jsonl."""
    for password in PASSWORDS:
        text, secrets = line, KEYS | {"‹password›": password}
        for blank, secret in secrets.items():
            text = text.replace(blank, secret)
        masked = mask(text)
        if masked == text or any(secret in masked for secret in secrets.values()):
            return False
    return True
