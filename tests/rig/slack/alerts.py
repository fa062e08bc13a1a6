"""Messages whose words are not in `text`, in the shapes that their senders use."""

from bot.slack.markup import escape


def alert(sender, text):
    sent = {"bot_id": f"B{sender.upper()}", "user": f"U{sender.upper()}", "text": ""}
    return sent | {"bot_profile": {"name": sender}} | _SHAPES[sender](escape(text))


def forwarded(message, author):
    attachment = {
        "is_share": True,
        "is_msg_unfurl": True,
        "from_url": message.url,
        "author_name": author,
        "text": message.payload.get("text", ""),
        "fallback": f"[January 2nd, 2026 3:04 PM] {author}: {message.payload.get('text', '')}",
        "files": [file for file, _ in message.shared],
        "footer": "Slack Conversation",
    }
    return {"text": "", "attachments": [attachment]}


def _datadog(text):
    title = "Triggered: Checkout latency"
    fields = [{"title": "Tags", "value": "env:prod", "short": True}]
    link = "https://app.datadoghq.com/monitors/1"
    body = {"title": title, "title_link": link, "text": text, "fields": fields}
    return {"attachments": [{"id": 1, "color": "a30200", "fallback": title, **body}]}


def _pagerduty(text):
    blocks = [
        _section(f"*<https://acme.pagerduty.com/incidents/Q1|#41: {text}>*"),
        {"type": "section", "fields": [_mrkdwn("*Urgency:* High"), _mrkdwn("*Service:* Checkout")]},
        _buttons("Acknowledge", "Resolve"),
    ]
    return {"attachments": [{"id": 1, "fallback": "[no preview available]", "blocks": blocks}]}


def _alertmanager(text):
    """An incoming webhook: it has no user, and the name that its payload gave."""
    title = "[FIRING:1] HighLatency (checkout critical)"
    link = "http://alertmanager.example/#/alerts"
    body = {"title": title, "title_link": link, "text": text, "fallback": f"{title} | {link}"}
    webhook = {"user": None, "bot_profile": None, "subtype": "bot_message"}
    return webhook | {"username": "Alertmanager", "attachments": [{"color": "a30200", **body}]}


def _sentry(text):
    blocks = [
        _section(":red_circle: <https://acme.sentry.io/issues/1/|*TimeoutError*>"),
        _section(f"```{text}```"),
        {"type": "context", "elements": [_mrkdwn("Events: *212*   State: *New*")]},
        _buttons("Resolve", "Archive"),
    ]
    return {"text": "[checkout] TimeoutError", "blocks": blocks}


def _mrkdwn(text):
    return {"type": "mrkdwn", "text": text}


def _section(text):
    return {"type": "section", "text": _mrkdwn(text)}


def _buttons(*labels):
    buttons = [
        {"type": "button", "action_id": s, "value": s, "text": {"type": "plain_text", "text": s}}
        for s in labels
    ]
    return {"type": "actions", "elements": buttons}


_SHAPES = {
    "Datadog": _datadog,
    "PagerDuty": _pagerduty,
    "Alertmanager": _alertmanager,
    "Sentry": _sentry,
}
