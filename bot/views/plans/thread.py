"""What a plan's thread is told."""

from collections.abc import Sequence

from bot.chat.cards import Card, File, Part, Small
from bot.chat.text import Code, Person, line
from bot.views.plans.card import STATUS_WORDS
from bot.views.senders import writer_named
from bot.views.words import Words, dotted, excerpt
from core.locales import Language, Phrase
from core.method.progress import Progress
from core.method.review import Revision
from core.method.sign_off import Act, SignOff
from core.method.writing import to_markdown

_CHANGES_SHOWN = 25


def change_lines(changes: Sequence[Phrase], words: Words, most: int = _CHANGES_SHOWN) -> list[Part]:
    parts: list[Part] = [line("• ", excerpt(words.of(change), 160)) for change in changes[:most]]
    if len(changes) > most:
        parts.append(Small(line(words("method.more_changes", count=len(changes) - most))))
    return parts


def revision_notice(revision: Revision, changes: Sequence[Phrase], words: Words) -> Card:
    writer = writer_named(revision.writer, revision.via, words)
    headline = words.line("method.revised", person=writer, number=revision.number)
    return Card(headline, tuple(change_lines(changes, words)))


def sign_off_notice(sign_off: SignOff, words: Words) -> Card:
    """The whole of a reason or note, which the card may have shortened."""
    code = "review.approved_with_note" if sign_off.approves else "method.objected"
    headline = words.line(code, person=Person(sign_off.person), number=sign_off.revision)
    return Card(headline, (line(sign_off.reason),))


def overrule_notice(objector: str, act: Act, words: Words) -> Card:
    headline = words.line("review.overruled_whom", admin=Person(act.by), person=Person(objector))
    return Card(headline, (line(act.reason),))


def progress_notice(task_id: str, progress: Progress, words: Words) -> Card:
    status = words(STATUS_WORDS[progress.status])
    headline = dotted(Code(excerpt(task_id, 60)), status, Person(progress.by))
    return Card(headline, (line(progress.evidence),))


def plan_file(revision: Revision, language: Language) -> File:
    return File("plan.md", to_markdown(revision.plan, language).encode())
