"""All use cases together, and the jobs that they leave."""

from core.conversations.openings import openings
from core.jobs.queue import JobKind
from core.service.channels import Channels
from core.service.context import Context, UseCases
from core.service.history.browsing import History
from core.service.history.exports import Exports
from core.service.history.transfer import Transfer
from core.service.persona_files import load_personas
from core.service.personas import Personas
from core.service.plans.approval_rules import Rules
from core.service.plans.draft_run import DRAFT, abandon_draft, write_draft
from core.service.plans.drafts import Drafts
from core.service.plans.posted import Plans
from core.service.plans.reviews import Reviews
from core.service.plans.sign_off import SignOffs
from core.service.plans.suggestions import Suggestions
from core.service.plans.tasks import Tasks
from core.service.plans.typed_plans import TypedPlans
from core.service.programs.council import ProgramCouncil
from core.service.programs.plans import ProgramPlans
from core.service.programs.sessions import Sessions
from core.service.programs.tokens import Tokens
from core.service.programs.votes import ProgramVotes
from core.service.stash import Stash
from core.service.votes.asking import Votes
from core.service.votes.foreground import Foreground
from core.service.votes.outcomes import Outcomes
from core.service.votes.poll_run import CLOSE_POLL, COUNT_VOTERS, close_when_due, count_voters
from core.service.votes.polls import Polls
from core.service.votes.vote_run import DELIBERATE, abandon, deliberate_and_log
from core.service.votes.why import EXPLAIN, Why, abandon_questions, explain

JOBS = {
    EXPLAIN: JobKind(explain, give_up=abandon_questions, uses_model=True),
    DELIBERATE: JobKind(deliberate_and_log, give_up=abandon, uses_model=True),
    DRAFT: JobKind(write_draft, give_up=abandon_draft, uses_model=True),
    COUNT_VOTERS: JobKind(count_voters, give_up=count_voters),
    CLOSE_POLL: JobKind(close_when_due, give_up=close_when_due),
}


class Magi(UseCases):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.votes, self.foreground = Votes(context), Foreground(context)
        self.why = Why(context)
        self.polls, self.outcomes = Polls(context), Outcomes(context)
        self.history, self.transfer = History(context), Transfer(context)
        self.exports = Exports(context)
        self.personas, self.channels = Personas(context), Channels(context)
        self.drafts, self.plans, self.reviews = Drafts(context), Plans(context), Reviews(context)
        self.suggestions = Suggestions(context)
        self.sign_offs, self.tasks, self.stash = SignOffs(context), Tasks(context), Stash(context)
        self.rules = Rules(context)
        self.sessions, self.typed_plans = Sessions(context), TypedPlans(context)
        self.tokens, self.program_council = Tokens(context), ProgramCouncil(context)
        self.program_votes, self.program_plans = ProgramVotes(context), ProgramPlans(context)

    async def start(self) -> None:
        """Get the models and abilities ready for a vote. Raises SetupError."""
        settings, models = self.context.settings, self.context.models
        await self.context.toolbox.start()
        await models.start(openings(load_personas(settings.personas_dir), models, settings.clerk))
