"""YAML front matter, in which Cursor keeps a plan's overview and its tasks."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from core.method.limits import limit_tasks
from core.method.notation.lines import Kind, Line, escape, labelled, parse_line
from core.method.notation.words import HEADINGS

if TYPE_CHECKING:
    from yaml import Node

_LONGEST = 64_000


def read(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """Return the lines as notes, and the tasks among them in our notation."""
    if any(labelled(x.text, HEADINGS) or HEADINGS.meaning(parse_line(x.text).text) for x in lines):
        return [], []  # the plan itself, between two rules
    inner = lines[1:-1]
    members = _members(_tree("\n".join(line.markdown for line in inner)))
    items = members["todos"].value if "todos" in members else []
    todos = [x for x in items if "content" in _members(x)] if isinstance(items, list) else []
    limit_tasks(len(todos))
    found = [line for todo in todos for line in _task(todo, inner[todo.start_mark.line])]
    used = [members["todos"]] if todos and len(todos) == len(items) else []
    if todos and (overview := _text(members.get("overview"))):
        used.append(members["overview"])
        start = inner[used[-1].start_mark.line]
        found.insert(0, start._replace(kind=Kind.OVERVIEW, text=overview, markdown=overview))
    taken = {index for node in used for index in _span(node, inner)}
    notes = [
        line._replace(kind=Kind.ASIDE)
        if 0 <= index < len(inner) and index not in taken
        else line._replace(text="")
        for index, line in enumerate(lines, -1)
    ]
    return notes, found


def _tree(text: str) -> "Node | None":
    """Aliases are not followed, since they could make a small text huge."""
    import yaml

    if "todos:" not in text or len(text) > _LONGEST:
        return None
    try:
        if "&" in text and any(isinstance(each, yaml.AliasToken) for each in yaml.scan(text)):
            return None
        tree: Node | None = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return tree


def _members(node: "Node | None") -> dict[str, "Node"]:
    is_mapping = node is not None and node.tag.endswith(":map") and isinstance(node.value, list)
    pairs = node.value if node and is_mapping else ()
    return {_text(pair[0]): pair[1] for pair in pairs if isinstance(pair, tuple)}


def _text(node: "Node | None") -> str:
    if node is None or isinstance(node.value, str):
        return escape(node.value.strip().encode(errors="replace").decode()) if node else ""
    parts = (": ".join(map(_text, x)) if isinstance(x, tuple) else _text(x) for x in node.value)
    return ", ".join(parts)


def _task(todo: "Node", start: Line) -> Iterator[Line]:
    texts = {key: _text(node) for key, node in _members(todo).items()}
    name, title = texts.pop("id", ""), texts.pop("content")
    line = start._replace(kind=Kind.TODO, bullet="-")
    yield line._replace(text=f"{name}: {title}" if name else title, indent=0, box="")
    for key, text in texts.items():
        if text:
            label = f"{key}: {text}"
            yield line._replace(text=label, markdown=label, indent=2)


def _span(node: "Node", lines: Sequence[Line]) -> range:
    """The lines of a member of the front matter, with that of its key."""
    start, end = node.start_mark.line, node.end_mark.line + (node.end_mark.column > 0)
    is_below_key = lines[start].text.startswith("-")
    return range(start - is_below_key, end)
