"""The track record in words. Every share comes with its count, and none is given a grade."""

from bot.chat.cards import Card, Part, Preformatted, Small
from bot.chat.text import Strong, line
from bot.views.words import DOT, Words, labelled
from core.council.statistics import FEWEST_OUTCOMES, OutcomeCounts, Period, Share, Statistics

Row = tuple[str, str]

PERIODS_SHOWN = 12
_BAR = 20


def statistics_card(found: Statistics, words: Words, *, bars: bool) -> Card:
    """`bars` draws the decisions over time in text, where no picture goes with the card."""
    body: list[Part] = []
    for title, rows in sections(found, words).items():
        body += (line("\n", Strong(title)), *(line(label, ": ", text) for label, text in rows))
    if bars and found.over_time:
        body += (line("\n", Strong(words(f"stats.by_{found.period}"))), Preformatted(drawn(found)))
    return Card(
        headline=labelled(words("stats.title"), words("stats.too_early_brief") * found.too_early),
        body=(*body, *(Small(line(each)) for each in cautions(found, words))),
        buttons=(words.button("stats.as_csv", "stats.csv"),),
    )


def sections(found: Statistics, words: Words) -> dict[str, list[Row]]:
    """The figures under their headings. What has no cases yet is left out."""

    def share(code: str, of: Share) -> Row:
        return words(code), _share(of, words) if of.of else ""

    def went(code: str, counts: OutcomeCounts) -> Row:
        return words(code), _outcomes(counts, words) if counts.total else ""

    verdicts, median = found.verdicts, found.sign_off.median_seconds
    every = {
        words("stats.decisions"): [
            (words("stats.verdicts"), words("stats.split", total=verdicts.total, **dict(verdicts))),
            (words("stats.votes"), f"{found.votes:,}"),
            (words("stats.tokens"), f"{found.tokens:,}"),
        ],
        words("stats.team"): [
            share("stats.followed", found.followed),
            went("stats.when_followed", found.when_followed),
            went("stats.when_not_followed", found.when_not_followed),
            share("stats.polls_agreed", found.polls_agreed),
        ],
        **{
            str(each.unit): [
                went("stats.advised", each.advised),
                went("stats.warned", each.warned),
                share("stats.lone_dissents", each.lone_dissents),
                went("stats.warned_alone", each.warned_alone),
            ]
            for each in found.units
        },
        words("stats.plans"): [
            share("stats.signed_off", found.sign_off.signed_off),
            (words("stats.time_to_sign_off"), "" if median is None else _length(median, words)),
        ],
    }
    filled = {title: [row for row in rows if row[1]] for title, rows in every.items()}
    return {title: rows for title, rows in filled.items() if rows}


def cautions(found: Statistics, words: Words) -> list[str]:
    outcomes, stubs = found.outcomes.total, found.stub_decisions
    said = (
        found.too_early and words("stats.too_early", count=outcomes, needed=FEWEST_OUTCOMES),
        outcomes and words("stats.only_what_was_done"),
        stubs and words("stats.stubs", count=stubs),
    )
    return [each for each in said if isinstance(each, str)]


def drawn(found: Statistics) -> str:
    """The latest periods as bars of text."""
    periods = found.over_time[-PERIODS_SHOWN:]
    most = max(each.total for each in periods)
    return "\n".join(
        f"{name_of(each, found)} {'#' * -(-each.total * _BAR // most):<{_BAR}} {each.total}"
        for each in periods
    )


def name_of(period: Period, found: Statistics) -> str:
    day = period.start.isoformat()
    return day if found.period == "week" else day[:-3]


def _share(share: Share, words: Words) -> str:
    """A percentage of a handful would claim too much."""
    counted = words("stats.share", part=share.count, whole=share.of)
    return counted if share.of < FEWEST_OUTCOMES else f"{counted} ({share.count / share.of:.0%})"


def _outcomes(counts: OutcomeCounts, words: Words) -> str:
    well = _share(Share(count=counts.well, of=counts.total), words)
    rest = words("stats.mixed", number=counts.mixed), words("stats.badly", number=counts.badly)
    return DOT.join((words("stats.well", share=well), *rest))


def _length(seconds: int, words: Words) -> str:
    if seconds < 2 * 3600:
        return words("stats.minutes", number=round(seconds / 60))
    if seconds < 2 * 86400:
        return words("stats.hours", number=round(seconds / 3600))
    return words("stats.days", number=round(seconds / 86400))
