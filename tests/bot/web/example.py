"""A question with answers of a real one's length, so that screenshots show a real layout."""

from tests.rig.model import opinion, summing_up

QUESTION = "Should we move the checkout service to the new queue this week?"
CONTEXT = (
    "The load test passed at 3x peak. Rolling back takes about 40 minutes and was last tried in "
    "March. The spring sale starts on Monday. The old queue paged on-call 11 times last month."
)
ADVICE = """**Move it on Wednesday, after one rehearsal of the rollback.**

- **The new queue is ready.** It held three times the peak, and the old one will not get calmer.
- **The way back is the weak point.** It was last tried in March, and the sale starts on Monday.
- If the rehearsal takes more than 15 minutes, wait until the sale is over."""


def answer_it(model):
    model.answers(
        melchior=opinion(
            "approve",
            confidence=0.82,
            headline="The measurements favour moving before the sale.",
            findings=["Three times the peak is more than a sale has ever brought."],
            risks=["A load test does not show a slow leak."],
            quotes=["The load test passed at 3x peak"],
            analysis="Eleven pages a month is one in three days, at ordinary load.",
            caveats="Lost messages in a day of mirrored traffic.",
        ),
        balthasar=opinion(
            "reject",
            confidence=0.71,
            headline="Not with a way back that nobody has tried since March.",
            findings=["Forty minutes without checkout would fall on customers."],
            risks=["A fault may first show on Monday."],
            quotes=["Rolling back takes about 40 minutes"],
            analysis="The harm is rare, but it cannot be made good.",
            caveats="A rehearsed rollback of under 15 minutes.",
        ),
        casper=opinion(
            "approve",
            confidence=0.77,
            headline="The team is tired of this queue, and wants it gone.",
            findings=["Another month of night pages costs more goodwill than one tense day."],
            risks=["A Friday move would spoil the weekend."],
            quotes=["paged on-call 11 times last month"],
            analysis="Waiting feels safe, and is what they would regret.",
            caveats="If the people on call would rather wait.",
        ),
        summing_up=lambda body: summing_up(body, ADVICE),
    )
