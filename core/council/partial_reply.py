"""What can be shown of a unit's reply before it is complete."""

from pydantic_core import from_json

_PROSE = ("analysis", "findings", "headline", "reason", "key_factors", "risks", "caveats")


def prose_so_far(reply: str) -> str:
    """Its sentences in the order in which they came, without the JSON around them."""
    try:
        written = reply.lstrip().removeprefix("```json").encode(errors="replace")
        fields = from_json(written, allow_partial="trailing-strings")
    except ValueError:
        return ""
    if isinstance(fields, dict):
        fields = fields.get("reply", fields)
    if not isinstance(fields, dict):
        return ""
    values = (value for name, value in fields.items() if name in _PROSE)
    texts = (each for value in values for each in (value if isinstance(value, list) else [value]))
    return "\n\n".join(each for each in texts if isinstance(each, str) and each)
