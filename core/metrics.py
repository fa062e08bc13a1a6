"""What `/metrics` reports. No label names a person, a channel or a workspace."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from core.council.decision import Decision
from core.council.units import Unit

_VOTE_SECONDS = (1, 2, 5, 10, 20, 45, 90, 180, 600)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        counter = partial(Counter, namespace="magi", registry=self.registry)
        gauge = partial(Gauge, namespace="magi", registry=self.registry)

        self.events = counter("events", "Commands, clicks and so on.", ["platform"])
        self.decisions = counter("decisions", "Closed votes and reviews.", ["platform", "result"])
        self.unit_failures = counter("unit_failures", "Units that gave no vote.", ["unit"])
        self.clerk_failures = counter("clerk_failures", "Votes that went on without the clerk.")
        self.tokens = counter("model_tokens", "Tokens used by votes, reviews and drafts.")
        self.limit_refusals = counter("limit_refusals", "Requests over a limit.", ["limit"])
        self.job_failures = counter("job_failures", "Failed attempts at a job.", ["kind"])
        self.jobs_given_up = counter("jobs_given_up", "Jobs that failed for good.", ["kind"])
        self.open_jobs = gauge("open_jobs", "Accepted work that is not finished.")
        self.held_writes = gauge("held_writes", "Results that wait for the ledger to take them.")
        self.connected = gauge("connected", "1 while a platform is connected.", ["platform"])
        self.vote_seconds = Histogram(
            "magi_vote_seconds",
            "From accepting a vote to closing it.",
            buckets=_VOTE_SECONDS,
            registry=self.registry,
        )
        for unit in Unit:  # a series that is born at 1 shows no rise
            self.unit_failures.labels(unit.slug)

    def count_decision(self, decision: Decision) -> None:
        result = decision.verdict or decision.state
        self.decisions.labels(decision.platform, result.lower()).inc()
        self.vote_seconds.observe(decision.elapsed_ms / 1000)
        for unit in decision.failed_units:
            self.unit_failures.labels(unit.slug).inc()
        if decision.clerk_result and decision.clerk_result.error:
            self.clerk_failures.inc()
