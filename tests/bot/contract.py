"""A small catalogue and a scripted bot, for testing adapters without any real flow."""

from bot.chat.cards import Action, Block, Button, Card, Colour, Menu, Style
from bot.chat.commands import Catalogue, Command, MessageAction, Option
from bot.chat.forms import Choice, Field, Form
from bot.chat.text import Strong, line

WORDS = "common.save"  # any locale code will do as a description

ASKING = (
    Option("question", WORDS, positional=True, max_length=2000),
    Option("tier", WORDS, "choice", choices=("critical", "normal")),
    Option("label", WORDS),
    Option("context", WORDS),
    Option("terminal", WORDS, "switch"),
    Option("option", WORDS, repeats=3),
)
NUMBER = Option("number", WORDS, "number", positional=True, required=True)
MODE = Option("mode", WORDS, "choice", positional=True, required=True, choices=("on", "off"))
PLANNING = (Option("task", WORDS, positional=True), Option("file", WORDS, "file"))

CATALOGUE = Catalogue(
    commands=(
        Command("magi", "", WORDS, ASKING),
        Command("magi", "ask", WORDS, ASKING, typed_only=True),
        Command("magi", "history", WORDS, (Option("words", WORDS, positional=True),)),
        Command("magi", "show", WORDS, (NUMBER,)),
        Command("method", "", WORDS, PLANNING),
        Command("method", "list", WORDS),
        Command("method", "mode", WORDS, (MODE,), typed_as_choice=True),
    ),
    message_actions=(MessageAction("ask", WORDS, WORDS),),
    root_names={"magi": "magi", "method": "method"},
)

CARD = Card(
    headline=line(Strong("APPROVE"), " 2:1"),
    body=(line("Ship on Friday?"),),
    blocks=(
        Block(Colour.BLUE, line("MELCHIOR"), (line("The odds are good."),)),
        Block(Colour.RED, line("BALTHASAR"), (line("Nobody is on call."),)),
        Block(Colour.AMBER, line("CASPER")),
    ),
    footer=line("VOTE 2:1"),
    buttons=(Button("Appeal", Action.of("appeal", 7), Style.PRIMARY),),
    menus=(Menu("More", (Button("Personas", Action.of("personas")),)),),
)

FORM = Form(
    Action.of("save", 7),
    title="Appeal",
    submit="Send",
    fields=(
        Field("reason", "What changed?", "paragraph", value="Tests\npass"),
        Field("note", "Note", required=False),
        Field("where", "Where", "choice", "b", choices=(Choice("a", "Here"), Choice("b", "All"))),
        Field("file", "File", "file", required=False),
    ),
)

LONG_FORM = Form(
    Action.of("review", 7),
    title="Review",
    submit="Send",
    fields=(
        Field("reviewers", "Reviewers", "people", required=False),
        Field("due", "Due", "date", "2027-01-31", required=False),
        Field("files", "Files", "file", required=False, max_files=3),
        *(Field(name, name, required=False) for name in ("fourth", "fifth", "sixth")),
    ),
)


def note(text):
    return Card(line(text))


class ScriptedBot:
    """Records every event, and answers each with the next step that it was given."""

    def __init__(self, stage):
        self.stage, self.heard, self._steps = stage, [], []

    async def start(self):
        self.adapter = await self.stage.connect(CATALOGUE, self._dispatch)
        self.chat = self.adapter.chat
        return self

    def then(self, step):
        self._steps.append(step)

    @property
    def interaction(self):
        return self.heard[-1][0]

    @property
    def event(self):
        return self.heard[-1][1]

    async def place_of(self, seat):
        await seat.command("magi history")
        return self.interaction.place

    async def post(self, seat, card=CARD):
        """Post a card where this person is, and return it as the port names it."""
        place = await self.place_of(seat)
        return await self.chat.post(place, card, key=self.interaction.idempotency_key)

    async def form_for(self, seat, form=FORM):
        self.then(lambda interaction: interaction.open(form))
        return (await seat.command("magi")).form

    async def _dispatch(self, interaction, event):
        self.heard.append((interaction, event))
        if self._steps:
            await self._steps.pop(0)(interaction)
