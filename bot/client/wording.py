"""A plan's status in plain lines, for an agent or a log."""

from collections.abc import Iterator

from bot.client.interface import Json, is_signed_off


def standing(status: Json) -> str:
    """Where the plan stands, and what people and the council have said."""
    lines = [f"{status['id']}, revision {status['revision']}: {_state(status)}."]
    lines += (
        f"Approved by {each['by']}" + (f": {each['note']}" if each["note"] else ".")
        for each in status["approvals"]
    )
    lines += (
        f"Objection by {each['by']} to revision {each['revision']}: {each['reason']}"
        for each in status["objections"]
    )
    lines += _advice(status["council"])
    return "\n".join([*lines, f"Card: {status['url']}"] if status["url"] else lines)


def how_to_mend(failure: Json) -> str:
    """Each kind of problem once, with a plan to copy the form from."""
    problems = "\n".join(f"- {line}" for line in failure["summary"])
    return f"{problems}\n\nA plan has this form. Keep your own content:\n\n{failure['template']}"


def _state(status: Json) -> str:
    if is_signed_off(status):
        return "signed off"
    if status["waiting"]:
        return "waiting for sign-off"
    return "withdrawn" if status["state"] == "withdrawn" else "changes requested"


def _advice(council: Json | None) -> Iterator[str]:
    if council and council["verdict"]:
        yield f"The council, which only advises, voted {council['verdict']}."
        for each in council["opinions"]:
            if each["stance"] == "reject" and not each["error"]:
                yield f"{each['unit']} rejects: {each['headline'] or each['reason']}"
