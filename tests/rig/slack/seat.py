"""One person in one Slack channel, sending the payloads that Slack would send for them."""

from datetime import date

from bot.slack.markup import escape
from tests.rig.slack.alerts import alert, forwarded
from tests.rig.slack.limits import length
from tests.rig.slack.reading import controls_of
from tests.rig.slack.world import BOT_USER, ORGANISATION
from tests.rig.stage import Outcome, SeenForm

_QUOTES = ('""', "“”", "「」")


class SlackSeat:
    def __init__(self, stage, user, channel):
        self.user, self.channel, self.id = user, channel, user.id
        self._stage, self._slack = stage, stage.slack
        self._world, self._methods = stage.slack.world, stage.slack.methods

    def inbox(self):
        return list(self.user.inbox)

    async def command(self, name, file=None, **options):
        root, _, sub = name.partition(" ")
        catalogue = self._stage.catalogue
        slash = f"/{catalogue.root_names[root]}"
        if file:  # a file cannot be typed, so it goes through the form of `/method file`
            return await self.submit((await self.type(f"{slash} file")).form, file=file)
        command = next(c for c in catalogue.commands if (c.root, c.name) == (root, sub))
        given = [(option, options.pop(option.name, None)) for option in command.options]
        assert not options, f"/{name} has no such options: {options}"
        given.sort(key=lambda pair: pair[0].positional)
        words = [_typed(option, value) for option, value in given if value not in (None, False, "")]
        return await self.type(" ".join([slash, "" if command.typed_as_choice else sub, *words]))

    async def type(self, typed):
        """Send a slash command exactly as written."""
        slash, _, text = typed.partition(" ")
        payload = {
            "command": slash,
            "text": escape(text.strip()),
            "team_id": self.channel.team,
            "enterprise_id": ORGANISATION,
            "channel_id": self.channel.id,
            "user_id": self.id,
            "user_name": f"{self.user.name}.handle",
        }
        return await self._send("slash_commands", payload | self._grant(self.channel))

    async def click(self, seen, label):
        action = dict(controls_of(seen.payload)).get(label)
        assert action, f"no control {label!r} among {seen.controls}"
        return await self._click(seen, action)

    async def forge(self, action):
        carrier = self._world.add(self.channel, BOT_USER, {"text": "Forged"}, only_for=self.user)
        self.user.inbox.remove(carrier)
        sent = {"type": "button", "action_id": "button-0", "value": action.encode()}
        return await self._click(carrier, sent)

    async def submit(self, form, file=None, **values):
        assert values.keys() <= form.labels.keys(), f"the form has only {list(form.labels)}"
        values = form.values | values
        state = {
            block["block_id"]: {block["element"]["action_id"]: self._state(block, values, file)}
            for block in form.native["blocks"]
        }
        view = form.native | {"state": {"values": state}}
        view["app_installed_team_id"] = self.channel.team
        trigger = self._methods.grant(self.user, self.channel)
        payload = self._interactive("view_submission", view=view, trigger_id=trigger)
        outcome = await self._send("interactive", payload)
        assert outcome.inline_problems.keys() <= state.keys(), "an error names no input block"
        if outcome.inline_problems:
            form.values = values  # the form stays open, as it was typed
        return outcome

    async def say(self, text, thread=None, file=None, by=None):
        return await self.write(alert(by, text) if by else {"text": escape(text)}, thread, file)

    async def forward(self, seen, thread=None):
        author = self._world.users.get(seen.user)
        return await self.write(forwarded(seen, author.name if author else "MAGI"), thread)

    async def mention(self, text, thread=None):
        return await self.write({"text": f"<@{BOT_USER}> {escape(text)}"}, thread)

    async def write(self, fields, thread=None, file=None):
        """Write a message from its raw fields, such as `text` in Slack's markup, or `bot_id`."""
        thread_ts = thread and (thread.thread_ts or thread.ts)
        message = self._world.add(self.channel, fields.get("user", self.id), fields, thread_ts)
        message.shared = self._files(file)
        event = _as_event(message) | {"channel": self.channel.id}
        if self.channel.kind == "im":
            await self._event(event | {"channel_type": "im"})
        elif f"<@{BOT_USER}>" in fields["text"] and self.channel.joined:
            await self._event(event | {"type": "app_mention"})
        return message

    async def choose(self, seen, name):
        payload = self._interactive(
            "message_action",
            callback_id=name,
            channel={"id": seen.channel.id},
            message=_as_event(seen),
        )
        return await self._send("interactive", payload | self._grant(seen.channel))

    async def open_home(self):
        """Return the Home tab as it is drawn, which can be clicked like a message."""
        dm = self._world.dm(self.user).id
        await self._event(
            {"type": "app_home_opened", "user": self.id, "channel": dm, "tab": "home"}
        )
        return self.user.home

    async def repeat(self):
        await self._stage.deliver(*self._stage.last_events[self.id], retry=1)

    async def _click(self, seen, action):
        payload = self._interactive("block_actions", actions=[action])
        payload |= self._grant(seen.channel, seen)
        if seen.payload.get("type") == "home":
            del payload["response_url"]
            payload |= {"container": {"type": "view"}, "view": seen.payload}
        else:
            payload["channel"] = {"id": seen.channel.id}
            payload["container"] = {
                "type": "message_attachment" if seen.colours else "message",
                "message_ts": seen.ts,
                "channel_id": seen.channel.id,
                "is_ephemeral": seen.ephemeral,
                **({"thread_ts": seen.thread_ts} if seen.thread_ts else {}),
            }
            payload |= {} if seen.ephemeral else {"message": seen.wire()}
        return await self._send("interactive", payload)

    def _state(self, block, values, file):
        element, name = block["element"], block["block_id"]
        kind, value = element["type"], values.get(name)
        assert block.get("optional") or (file if kind == "file_input" else value), (
            f"Slack would not submit the form without {name}"
        )
        if kind == "file_input":
            files = [each for each, _ in self._files(file)]
            assert len(files) <= element["max_files"], "Slack would not take so many files"
            return {"type": kind, "files": files}
        if kind == "multi_users_select":
            return {"type": kind, "selected_users": value.split(",") if value else []}
        if kind == "datepicker":
            return {
                "type": kind,
                "selected_date": str(date.fromisoformat(value)) if value else None,
            }
        if kind == "static_select":
            options = {option["value"]: option for option in element["options"]}
            return {"type": kind, "selected_option": options[value] if value else None}
        assert length(value) <= element["max_length"], f"Slack would not take so long a {name}"
        return {"type": kind, "value": value or None}

    def _files(self, file):
        files = file if isinstance(file, list) else [file] if file else []
        return [self._methods.new_file(*each) for each in files]

    def _grant(self, channel, clicked=None):
        id = self._methods.grant(self.user, channel, clicked)
        return {"trigger_id": id, "response_url": f"{self._slack.url}/respond/{id}"}

    def _interactive(self, kind, **fields):
        """In a Slack Connect channel, the organisation that a payload names can be the actor's."""
        info = self.user.info()
        user = {"id": self.id, "team_id": info["team_id"]}
        theirs = (info["enterprise_user"] or {}).get("enterprise_id")
        where = {"team": {"id": self.channel.team}, "enterprise": theirs and {"id": theirs}}
        return {"type": kind, "user": user, **where, **fields}

    async def _event(self, event):
        payload = {
            "type": "event_callback",
            "event_id": self._world.new_id("Ev"),
            "event": event,
            "team_id": self.user.info()["team_id"],
            "authorizations": [{"team_id": self.channel.team, "enterprise_id": ORGANISATION}],
        }
        await self._send("events_api", payload)

    async def _send(self, kind, payload):
        before = {message: message.edits for message in self.user.inbox}
        self._stage.last_events[self.id] = kind, payload
        ack = await self._stage.deliver(kind, payload)
        grant = self._methods.grants.get(payload.get("trigger_id"))
        return Outcome(
            form=seen_form(grant.view) if grant and grant.view else None,
            private=[m for m in self.user.inbox if before.get(m) != m.edits],
            inline_problems=ack.get("errors", {}),
        )


def seen_form(view):
    inputs = {block["block_id"]: block for block in view["blocks"]}
    elements = {name: block["element"] for name, block in inputs.items()}
    values = {
        name: _prefilled(element)
        for name, element in elements.items()
        if element["type"] != "file_input"
    }
    labels = {name: block["label"]["text"] for name, block in inputs.items()}
    return SeenForm(view["title"]["text"], values, labels, view)


def _prefilled(element):
    text = element.get("initial_value") or element.get("initial_date")
    chosen = element.get("initial_option", {}).get("value")
    return text or chosen or ",".join(element.get("initial_users", ()))


def _as_event(message):
    """In a Slack Connect channel, an event gives only the id of each file."""
    sent = message.wire()
    if message.channel.connect and message.shared:
        stub = {"mode": "file_access", "file_access": "check_file_info"}
        sent["files"] = [stub | {"id": file["id"]} for file in sent["files"]]
    return sent


def _typed(option, value):
    if isinstance(value, list):
        return " ".join(_typed(option, each) for each in value)
    if option.positional:
        return str(value)
    if option.kind in ("choice", "switch") and not option.named:
        return f"--{value if option.kind == 'choice' else option.name}"
    left, right = next(pair for pair in _QUOTES if not set(pair) & set(str(value)))
    return f"--{option.name} {left}{value}{right}"
