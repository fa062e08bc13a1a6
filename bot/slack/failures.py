"""Slack's lasting errors, as flows and people should hear of them."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.chat.ports import MessageGone, Undeliverable
from bot.slack.api import TOKEN_FAULTS, OutcomeUnknown, RateLimited, SlackError
from core.jobs.errors import Busy
from core.locales import phrase

_GONE = {"message_not_found", "thread_not_found"}
_REASONS = {
    "channel_not_found": "slack.invite_me",
    "not_in_channel": "slack.invite_me",
    "method_not_supported_for_channel_type": "slack.invite_me",
    "is_archived": "slack.archived",
    "is_inactive": "slack.archived",
    "restricted_action": "slack.restricted",
    "no_permission": "slack.restricted",
    "access_denied": "slack.restricted",
    "ekm_access_denied": "slack.restricted",
    "team_access_not_granted": "slack.restricted",
    "posting_to_general_channel_denied": "slack.restricted",
    "cant_update_message": "slack.restricted",
    "edit_window_closed": "slack.restricted",
    "restricted_action_read_only_channel": "slack.read_only",
    "restricted_action_thread_only_channel": "slack.threads_only",
    "restricted_action_non_threadable_channel": "slack.no_threads",
    "cannot_reply_to_message": "slack.no_threads",
    "restricted_action_thread_locked": "slack.thread_locked",
    "expired_trigger_id": "slack.form_late",
    "exchanged_trigger_id": "slack.form_late",
    "missing_scope": "slack.installation",
    "messages_tab_disabled": "slack.installation",
    "not_enabled": "slack.installation",
}


@contextmanager
def explained(channel: str, otherwise: str = "") -> Iterator[None]:
    """Raise Undeliverable or MessageGone for what a retry cannot mend. The rest passes.

    With `otherwise`, a locale code, a refusal that is not listed here is lasting too.
    """
    try:
        yield
    except RateLimited as limit:
        raise Busy(limit.seconds) from limit
    except SlackError as error:
        if error.code in _GONE:
            raise MessageGone from error
        if error.code == "channel_not_found" and is_direct(channel):
            raise Undeliverable(phrase("slack.between_people")) from error
        if error.code == "channel_not_found" and channel.startswith(("U", "W")):
            raise Undeliverable(phrase("slack.no_direct_message")) from error
        may_pass = isinstance(error, OutcomeUnknown) or error.code in TOKEN_FAULTS
        if not may_pass and (reason := _REASONS.get(error.code, otherwise)):
            raise Undeliverable(phrase(reason)) from error
        raise


def is_direct(channel: str) -> bool:
    return channel.startswith("D")
