"""Comparing what was asked, what the ledger holds, and what the platforms show."""

import json
from collections import Counter, defaultdict

from bot.chat.cards import Colour
from bot.discord.interactions import PATIENCE as DISCORD_PATIENCE
from bot.slack.interaction import ACK_PATIENCE as SLACK_PATIENCE
from core.council.decision import State
from core.council.units import Stance, Tier, Unit, Verdict
from tests.soak.channels import channels_in
from tests.soak.records import marker_of_decision

LOST = "acknowledged requests with no result"
DOUBLED = "requests with two results"
MISSING_CARD = "records with no card"
EXTRA_CARD = "doubled or stray cards"
PENDING = "pending or outdated cards"
WRONG_VOTE = "units' votes lost or miscounted"
WRONG_THREAD = "missing or doubled replies"
UNHEARD = "waiting programs that heard nothing, or something else"
CROSSED = "texts in another channel"
FAILURES = (
    *(LOST, DOUBLED, MISSING_CARD, EXTRA_CARD, PENDING),
    *(WRONG_VOTE, WRONG_THREAD, UNHEARD, CROSSED),
)

# The exceptions that the manual states.
ACK_BEFORE_WRITE = "lost to a kill after an ack that the platform's deadline forced"
LEFT_THINKING = "left thinking by a kill after such an ack"
FILE_AGAIN = "files sent again"
EXCEPTIONS = (ACK_BEFORE_WRITE, LEFT_THINKING, FILE_AGAIN)

_FORCED_ACK_SECONDS = {"slack": SLACK_PATIENCE, "discord": DISCORD_PATIENCE}
_SOON = 5
_SHOWN = 400
_ERRORS = ("Something went wrong inside MAGI", "has closed")
_CONFIRMATIONS = ("Your vote on", "You approved", "You requested changes", "Posted: ")
_PLAN_STATES = {
    "awaiting": "Awaiting sign-off",
    "approved": "Signed off",
    "changes_requested": "Changes requested",
}
_COLOURS = {Stance.APPROVE: Colour.BLUE, Stance.REJECT: Colour.RED}


class Checks:
    def __init__(self, soak, records):
        self._soak, self._records = soak, records
        self.found = defaultdict(list)
        """The cases of each failure and exception."""
        self.endings = defaultdict(Counter)
        """How the requests of each kind and platform ended."""
        self.cards = 0

    def run(self):
        for request in self._soak.traffic.requests:
            self.endings[request.kind, request.channel.scope.platform][self._ending(request)] += 1
            self._check_wait(request)
        for decision in self._records.decisions.values():
            self._check_votes(decision)
        for channel in self._soak.channels:
            self._check_cards(channel)
            self._check_crossing(channel)
        self._check_placeholders()
        self._expect(self._soak.settled, PENDING, "work was still open at the end")
        self.found[CROSSED] += self._soak.council.mixed_prompts + self._soak.traffic.problems
        return self

    def _expect(self, holds, failure, *about):
        if not holds:
            self.found[failure].append(" ".join(repr(each)[:_SHOWN] for each in about))

    def _ending(self, request):
        about = request.kind, request.marker, f"(ack in {request.ack_seconds:.2f} s)"
        results = self._results(request)
        self._expect(results <= 1, DOUBLED, *about)
        told = "\n".join(seen.text for seen in request.seat.inbox()) if request.seat else ""
        self._expect(channels_in(told) <= {request.channel.word}, CROSSED, *about, told)
        if not results and any(each in told for each in _CONFIRMATIONS):
            self._expect(False, LOST, *about, told)
            return "lost"
        if request.acknowledged_at is None:
            return "unacknowledged"
        if results:
            return "result"
        if any(each in told for each in _ERRORS):
            return "visible error"
        if self._killed_after_forced_ack(request):
            self.found[ACK_BEFORE_WRITE].append(" ".join(about))
            return "exception"
        self._expect(False, LOST, *about, told)
        return "lost"

    def _results(self, request):
        records = self._records.by_marker[request.marker]
        match request.kind:
            case "ballot":
                cast = (vote for each in records for vote in self._records.ballots[each.key])
                return sum((x.by, x.answer) == (request.seat.id, request.answer) for x in cast)
            case "approval" | "objection":
                own = request.seat.id, request.revision, request.kind == "approval"
                given = (sign_off for each in records for sign_off in each.sign_offs)
                return sum((x.person, x.revision, x.approves) == own for x in given)
            case "poll close":
                return sum(not each.poll.is_open for each in records)
            case _:
                return len(records)

    def _killed_after_forced_ack(self, request):
        forced = request.ack_seconds >= _FORCED_ACK_SECONDS[request.channel.scope.platform]
        sent_at = request.acknowledged_at - request.ack_seconds
        return forced and any(
            sent_at < at < request.acknowledged_at + _SOON for at in self._soak.kill_times
        )

    def _check_wait(self, request):
        if request.seat or not (records := self._records.by_marker[request.marker]):
            return
        record, heard, about = records[0], request.heard or {}, (request.kind, request.marker)
        self._expect(channels_in(json.dumps(heard)) <= {request.channel.word}, CROSSED, *about)
        if request.kind == "API vote":
            own = record.key, record.verdict, record.advice
            said = heard.get("key"), heard.get("verdict"), heard.get("advice")
            self._expect(said == own, UNHEARD, *about, said)
            return
        people = {each.person for each in record.sign_offs if each.revision == request.revision}
        named = {each["by"] for part in ("approvals", "objections") for each in heard.get(part, ())}
        self._expect(not people or named & people, UNHEARD, *about, heard)

    def _check_votes(self, decision):
        """Each unit's vote is the one that the model gave, and the verdict follows from them."""
        council, marker = self._soak.council, marker_of_decision(decision)
        if decision.hidden:
            return
        self._expect(decision.finished and not decision.awaited, WRONG_VOTE, marker, "is open")
        for opinion in decision.opinions:
            unit = opinion.unit.slug
            if opinion.failed:
                right = council.faults[marker, unit]
            elif decision.options:
                right = list(opinion.ranking) == council.ranking(marker, unit)
            else:
                right = f"{unit} on {marker} to {council.stance(marker, unit)}" in opinion.reason
                right = right and opinion.stance == council.stance(marker, unit)
            self._expect(right, WRONG_VOTE, marker, opinion)
        if decision.state is State.DECIDED and not decision.options:
            needed = 3 if decision.criticality is Tier.CRITICAL else 2
            approved = sum(each.stance is Stance.APPROVE for each in decision.opinions) >= needed
            self._expect(approved == (decision.verdict is Verdict.APPROVE), WRONG_VOTE, marker)

    def _check_cards(self, channel):
        cards = {card: card.headline for card in channel.cards()}
        self.cards += len(cards)
        asked = (each for each in self._records.decisions.values() if not each.plan)
        for records, check in ((asked, self._check_vote), (self._records.plans, self._check_plan)):
            for record in (each for each in records if each.scope == channel.scope):
                own = [card for card, headline in cards.items() if record.id in headline]
                self._expect(own, MISSING_CARD, channel.word, record.id)
                if own:
                    del cards[own[0]]
                    check(record, own[0])
        for card in cards:
            self._expect(False, EXTRA_CARD, channel.word, card)

    def _check_vote(self, decision, card):
        shows = [decision.question, decision.advice or ""]
        shows += [f"No.{link.seq:04}" for link in decision.follow_ups]
        if decision.poll:
            counts = Counter(vote.answer for vote in self._records.ballots[decision.key])
            if decision.poll.is_open:
                self._expect(decision.poll.voters == counts.total(), PENDING, card)
            else:
                shows.append(f"Team {counts['yes']} : {counts['no']}")
                sides = [each for each in card.thread if each.headline.startswith(shows[-1])]
                self._expect(len(sides) == 1, WRONG_THREAD, card, card.thread)
        self._expect(all(each in card.text for each in shows), PENDING, card, shows)
        if not decision.hidden:
            self._check_council(decision, card)

    def _check_plan(self, plan, card):
        shows = [f"Revision {plan.revision}", _PLAN_STATES[plan.state], plan.goal]
        self._expect(all(each in card.text for each in shows), PENDING, card, shows)
        for person in (each.person for each in (*plan.approvals, *plan.objections)):
            # The id stands in for a name that Slack could not give.
            named = self._soak.traffic.names[person] in card.text or person in card.text
            self._expect(named, PENDING, card, person)
        self._check_council(self._records.decisions[plan.review_key], card, plan.revision)
        notices = [each for each in card.thread if " is big." in each.text]
        objections = [each for each in plan.sign_offs if not each.approves]
        self._expect(len(notices) == len(objections), WRONG_THREAD, card, notices)
        files = Counter(content for each in card.thread for content in each.files.values())
        self._expect(len(files) == plan.revision, WRONG_THREAD, card, files.values())
        self.found[FILE_AGAIN] += [plan.id] * (files.total() - len(files))

    def _check_council(self, decision, card, reviews=1):
        self._expect("Refresh" not in card.controls, PENDING, card)
        if decision.state is not State.DECIDED:
            return
        colours = [Colour.GREY if x.failed else _COLOURS[x.stance] for x in decision.opinions]
        self._expect(card.colours == colours and decision.verdict in card.headline, PENDING, card)
        for unit in Unit:  # an earlier revision's review may have been posted too
            replies = [each.text for each in card.thread if each.headline.startswith(unit)]
            reasoned = [each for each in replies if channels_in(each)]
            once = 1 <= len(replies) <= reviews and len(reasoned) == len(set(reasoned))
            self._expect(once, WRONG_THREAD, card, unit, replies)

    def _check_crossing(self, channel):
        for card in channel.cards():
            for seen in (card, *card.thread):
                text = seen.text + "".join(each.decode() for each in seen.files.values())
                self._expect(channels_in(text) <= {channel.word}, CROSSED, channel.word, seen)
        for marker, records in self._records.by_marker.items():
            for record in records if channel.word in channels_in(marker) else ():
                self._expect(record.scope == channel.scope, CROSSED, marker, record.scope)

    def _check_placeholders(self):
        by_person = {each.seat.id: each for each in self._soak.traffic.requests if each.seat}
        for message in self._soak.discord.thinking():
            request = by_person.get(message.interaction_metadata["user"]["id"])
            about = (request.kind, request.marker, request.ack_seconds) if request else ("a form",)
            unstored = request and (message.is_ephemeral or not self._results(request))
            excused = (
                unstored and request.acknowledged_at and self._killed_after_forced_ack(request)
            )
            self._expect(False, LEFT_THINKING if excused else PENDING, "thinking:", *about)
