import os

import pytest

from core.council.personas import built_in
from core.service.persona_files import load_personas


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda path: path.write_text("x" * 5_000_000), "note.persona_too_large"),
        (lambda path: path.symlink_to("nowhere"), "note.persona_unreadable"),
        (os.mkfifo, "note.persona_not_a_file"),
        (lambda path: path.with_suffix(".md.txt").write_text("A poet."), "note.persona_misnamed"),
        (lambda path: path.parent.rmdir(), "note.persona_unreadable"),
    ],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, make, code):
    (folder := tmp_path / "personas").mkdir()
    make(folder / "casper.md")
    casper = load_personas(folder)["casper"]
    assert (casper.text, casper.warning.code) == (built_in("casper").text, code)


def test_letter_case_does_not_matter(tmp_path):
    (tmp_path / "Melchior.MD").write_text("A poet.")
    assert load_personas(tmp_path)["melchior"].text == "A poet."
