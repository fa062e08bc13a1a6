import pytest

from core.council.personas import NAMES, Persona, PersonaSet, Source, built_in
from core.service.persona_files import load_personas


@pytest.mark.parametrize("persona_set", PersonaSet)
@pytest.mark.parametrize("name", NAMES)
def test_every_built_in_text_fits_a_modal(name, persona_set):
    assert 0 < len(built_in(name, persona_set).text) < 3000


def test_a_file_has_one_fingerprint_however_it_was_saved(tmp_path):
    (tmp_path / "casper.md").write_bytes(b"\xef\xbb\xbf# Poet\r\nRhyme.\r\n")
    assert load_personas(tmp_path)["casper"] == Persona("casper", "# Poet\nRhyme.", Source.FILE)


def test_only_a_missing_file_falls_back_silently(tmp_path):
    (tmp_path / "melchior.md").write_text("\n")
    (tmp_path / "balthasar.md").write_text("母亲", "utf-16")
    (tmp_path / "casper.md").mkdir()
    personas = load_personas(tmp_path)
    assert all(personas[name].text == built_in(name).text for name in NAMES)
    assert [each.warning and each.warning.code for each in personas.values()] == [
        "note.persona_empty",
        "note.persona_not_utf8",
        "note.persona_not_a_file",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("# CASPER-3: Poet\nRhyme.", "Poet"),
        ("## Auditor (MELCHIOR)", "Auditor"),
        ("# BALTHASAR-2：法务", "法务"),
        ("No title here", ""),
    ],
)
def test_the_role_comes_from_the_title(text, role):
    assert Persona("casper", text, Source.FILE).role == role
