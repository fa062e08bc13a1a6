from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from core.archive import markdown
from core.council.decision import Decision
from core.locales import Language
from core.records import TERMINAL

PIECES = [*"*_`[]()<>#|~&!\\-+= \n\r\ta猫", "```", "1. ", "&amp;", "<b>", "[x](y)", "---"]
texts = st.lists(st.sampled_from(PIECES)).map(lambda pieces: "".join(pieces) + "?")


def parsed(text):
    decision = Decision(**TERMINAL.model_dump(), question=text, context=text)
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return reader.parse(markdown.section(decision, Language.EN))


@given(texts)
def test_what_people_wrote_stays_text(text):
    tokens = parsed(text)
    assert [token.type for token in tokens] == [token.type for token in parsed("Plain?")]
    question = next(token for token in tokens if token.content.startswith("**Question"))
    assert question.children[-1].content == f": {' '.join(text.split())}"
    assert tokens[-1].content.split() == text.split()
