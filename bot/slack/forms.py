"""Forms as modals, and what comes back from them."""

from collections.abc import Callable
from datetime import date

import slackblocks as kit

from bot.chat.cards import Action
from bot.chat.events import Submitted
from bot.chat.forms import FIELD_LIMIT, Field, Form, clip, ids_in, utf16_length
from bot.slack.api import Json
from core.service.upload import Upload

_INPUT = "input"
_MOST_PEOPLE = 25


def modal(form: Form, metadata: str = "") -> Json:
    """Each field's name is the id of its block, and the action is the callback id."""
    return kit.ModalView(
        _label(form.title, 24),
        [_block(field) for field in form.fields],
        submit=_label(form.submit, 24),
        callback_id=form.action.encode(),
        private_metadata=metadata or None,
    ).to_dict()


def _block(field: Field) -> kit.Block:
    return kit.InputBlock(
        _label(field.label, 2000),
        _element(field),
        block_id=field.name,
        hint=_label(field.hint, 2000) if field.hint else None,
        optional=not field.required,
    )


def _element(field: Field) -> kit.Element:
    placeholder = _label(field.placeholder, 150) if field.placeholder else None
    if field.kind == "file":
        return kit.FileInput(_INPUT, max_files=field.max_files)
    if field.kind == "people":
        people = list(ids_in(field.value))
        return kit.UserMultiSelectMenu(
            _INPUT, people or None, max_selected_items=_MOST_PEOPLE, placeholder=placeholder
        )
    if field.kind == "date":
        return kit.DatePicker(_INPUT, _date(field.value), placeholder=placeholder)
    if field.kind == "choice":
        options = {c.value: kit.Option(_label(c.label, 75), c.value) for c in field.choices}
        return kit.StaticSelectMenu(
            _INPUT,
            list(options.values()),
            initial_option=options.get(field.value),
            placeholder=placeholder,
        )
    return kit.PlainTextInput(
        _INPUT,
        initial_value=field.value or None,
        multiline=field.kind == "paragraph",
        max_length=min(max(field.max_length, utf16_length(field.value)), FIELD_LIMIT),
        placeholder=placeholder,
    )


def _label(text: str, limit: int) -> kit.Text:
    return kit.PlainText(clip(text, limit) or " ")


def _date(text: str) -> str | None:
    """A picker can be filled only with a real day."""
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        return None


def inputs_of(view: Json) -> dict[str, Json]:
    """What was submitted, by field name."""
    return {name: block[_INPUT] for name, block in view["state"]["values"].items()}


def submitted(view: Json, upload: Callable[[Json], Upload]) -> Submitted:
    inputs = inputs_of(view).items()
    return Submitted(
        Action.decode(view["callback_id"]),
        values={name: _value(state) for name, state in inputs if state["type"] != "file_input"},
        uploads=tuple(upload(file) for _, state in inputs for file in state.get("files") or ()),
        form_id=view["id"],
        typed=frozenset(name for name, state in inputs if state["type"] == "plain_text_input"),
    )


def _value(state: Json) -> str:
    text = (state.get("selected_option") or state).get("value") or state.get("selected_date")
    return text or ",".join(state.get("selected_users") or ())


def inline_errors(problems: dict[str, str]) -> Json:
    errors = {name: clip(problem, 2000) for name, problem in problems.items()}
    return {"response_action": "errors", "errors": errors}
