"""Stepping down from a request that a provider refused to one that it may take."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from core.llm.failures import FUNCTION_CALL, Cause, Failure
from core.llm.request import FORMATS, Feature, Terms, features_of, reply_limit

_SHORTEST_REPLY = 200

_FORMAT = re.compile(
    r"response.?(?:format|mime)|schema|json.?(?:object|mode)|structured.?output"
    r"|(?:generate|validate).json|grammar|guided.(?:json|decoding)",
    re.I,
)
_LENGTH = re.compile(
    r"max(?:imum)?.?(?:completion.?|output.?|new.?)?tokens|in the (?:completion|output)"
    r"|\d (?:completion|output) tokens",
    re.I,
)
_NAMED_BY = {
    Feature.IMAGES: re.compile(
        r"image|\bvision|multi.?modal|content.{0,20}(?:must|should) be a (?:valid )?string", re.I
    ),
    Feature.MAX_TOKENS: _LENGTH,
    Feature.MAX_COMPLETION_TOKENS: _LENGTH,
    Feature.TEMPERATURE: re.compile(r"temperature", re.I),
    Feature.STOP: re.compile(r"\bstop(?:\b|_)", re.I),
    Feature.SYSTEM_ROLE: re.compile(
        r"\broles?\b|(?:system|developer).?(?:message|prompt|instruction)", re.I
    ),
    Feature.NO_REMINDER: FUNCTION_CALL,
    Feature.JSON_SCHEMA: re.compile(f"{_FORMAT.pattern}|{FUNCTION_CALL.pattern}", re.I),
    Feature.JSON_OBJECT: re.compile(f"{_FORMAT.pattern}|{FUNCTION_CALL.pattern}", re.I),
}
_NAMING_CAUSES = (Cause.BAD_REQUEST, Cause.TOO_LONG, Cause.OVER_ALLOWANCE, Cause.PROVIDER_DOWN)
_BAD_IMAGE = re.compile(
    r"too (?:large|big|small|many)|exceed|at most|corrupt|decode|dimension|pixel|media.type"
    r"|(?:invalid|unsupported|process|parse|load).(?:input.)?image\b"
    r"|image.(?:format|parse|is valid)",
    re.I,
)
_OVER_BY = re.compile(r"limit:? (\d{1,9}),? requested:? ~?(\d{1,9})", re.I)
_AFFORDS = re.compile(r"only afford (\d{1,9})", re.I)

_SUSPECTS = (frozenset({Feature.IMAGES}), FORMATS)
_GUESSES = {
    **dict.fromkeys((400, 415, 422, 500), (*_SUSPECTS, frozenset({Feature.SYSTEM_ROLE}))),
    **dict.fromkeys((501, 502), _SUSPECTS),
    503: (FORMATS,),  # mostly a busy provider, which must not cost a vote its images
}
"""What to leave out in turn, by the status of an error that names nothing."""


class Steps:
    """The steps of one call. Each call takes its own, so calls that fail together skip none."""

    def __init__(self, terms: Terms, reply_tokens: int) -> None:
        self.terms = terms
        self._reply_tokens = reply_tokens
        self._doubtful: frozenset[Feature] = frozenset()
        self._guess: frozenset[Feature] = frozenset()

    @property
    def lesson(self) -> Terms:
        """What an answer proves about the model: what it named, and the guess that worked."""
        return replace(self.terms, refused=self.terms.refused - self._doubtful)

    def follow(self, body: Mapping[str, Any], failure: Failure) -> bool:
        """Change what the failure points to. Return whether there was anything."""
        if ceiling := self._smaller_reply(reply_limit(body), failure):
            self.terms = replace(self.terms, ceiling=ceiling)
            return True
        feature = self._blamed(features_of(body, self.terms), failure)
        if feature is None:
            return False
        self.terms = self.terms.without({feature})
        if feature is Feature.IMAGES and (
            failure.status == 413 or _BAD_IMAGE.search(failure.message)
        ):
            self._doubtful |= {feature}  # the next image may be fine
        return True

    def guess(self, body: Mapping[str, Any], failure: Failure) -> bool:
        """As a last resort, leave out the next likely cause. Return whether there was one."""
        if failure.cause not in (Cause.BAD_REQUEST, Cause.PROVIDER_DOWN):
            return False
        sent = features_of(body, self.terms)
        for suspect in _GUESSES.get(failure.status, ()):
            if suspect & sent:
                self._doubtful |= self._guess
                self._guess = suspect - self.terms.refused
                self.terms = self.terms.without(suspect)
                return True
        return False

    def _smaller_reply(self, asked: int, failure: Failure) -> int | None:
        named = failure.cause in (Cause.TOO_LONG, Cause.NO_CREDIT) and _LENGTH.search(
            failure.message
        )
        if not (named or failure.status == 413 or failure.cause is Cause.OVER_ALLOWANCE):
            return None
        # Well under the allowance, since the other units draw on it at the same time.
        less = max(asked // 3, self._reply_tokens)
        if over := _OVER_BY.search(failure.message):
            less = min(less, asked - (int(over[2]) - int(over[1])))
        elif affords := _AFFORDS.search(failure.message):
            less = min(less, int(affords[1]))
        return less if min(_SHORTEST_REPLY, self._reply_tokens) <= less < asked else None

    def _blamed(self, sent: set[Feature], failure: Failure) -> Feature | None:
        if failure.cause not in _NAMING_CAUSES:
            return None
        # The message comes first, since the rest of an error may quote the whole request.
        for text in (failure.message, failure.complaint):
            for feature, words in _NAMED_BY.items():
                if feature in sent and words.search(text):
                    return feature
        return Feature.IMAGES if failure.status == 413 and Feature.IMAGES in sent else None
