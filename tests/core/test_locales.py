import ast
import tomllib
from pathlib import Path
from string import Formatter

import pytest

from core.locales import Language, Phrase, language_of, phrase, verbatim

ROOT = Path(__file__).parents[2]
SENTENCES = {
    f"{file.stem}.{name}": wordings
    for file in (ROOT / "core" / "locales").glob("*.toml")
    for name, wordings in tomllib.loads(file.read_text("utf-8")).items()
}


def placeholders(wording):
    return {name for _, name, _, _ in Formatter().parse(wording) if name}


def test_every_sentence_has_every_language_with_the_same_arguments():
    for code, wordings in SENTENCES.items():
        arguments = [placeholders(wordings[language]) for language in Language]
        assert arguments == [arguments[0]] * len(Language), code
        assert placeholders(wordings.get("en_one", "")) <= arguments[0], code


def test_every_sentence_that_the_source_asks_for_exists_and_gets_its_arguments():
    sources = (file for package in ("bot", "core") for file in (ROOT / package).rglob("*.py"))
    nodes = (node for file in sources for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    for call in (node for node in nodes if isinstance(node, ast.Call) and node.args):
        wording = ast.unparse(call.func).endswith(("phrase", "words", "words.line", "words.button"))
        if wording and isinstance(call.args[0], ast.Constant):
            given = {keyword.arg for keyword in call.keywords}
            needed = placeholders(SENTENCES[call.args[0].value]["en"])
            assert None in given or needed <= given, ast.unparse(call)


def test_arguments_stay_text_and_survive_storing():
    note = phrase("note.clerk_failed", cause=verbatim("{0.__class__} 7"))
    assert Phrase.model_validate_json(note.model_dump_json()) == note
    assert note.say(Language.JA).endswith("{0.__class__} 7")


@pytest.mark.parametrize(
    ("text", "default", "expected"),
    [
        ("Should we ship?", "ja", "en"),
        ("Should we name the tool 百宝库?", "zh", "en"),
        ("要不要把 feature flag 和 CI pipeline 合并？", "en", "zh"),
        ("README に図を足しますか？", "en", "ja"),
        ("这个名字用「さくら」可以吗？", "en", "zh"),
        ("本番環境再起動可否", "ja", "ja"),
        ("要不要上线？", "ja", "zh"),
        ("🤔 https://example.com", "zh", "zh"),
    ],
)
def test_the_language_of_a_question(text, default, expected):
    assert language_of(text, Language(default)) == expected


def test_a_code_cannot_name_a_file_outside_the_catalogue(tmp_path):
    (tmp_path / "own.toml").write_text('[hello]\nen = "Hello"')
    with pytest.raises(KeyError):
        phrase(f"{tmp_path}/own.hello").say(Language.EN)
