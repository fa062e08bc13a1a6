"""The operator's persona files. One that cannot be used gives way to the built-in text."""

from pathlib import Path

from core.council.personas import NAMES, Persona, Personas, PersonaSet, Source, built_in
from core.locales import Refusal, phrase

MAX_BYTES = 50_000


def load_personas(folder: Path | None, fallback: PersonaSet = PersonaSet.CLASSIC) -> Personas:
    """Read the files afresh."""
    return {name: _load(folder, built_in(name, fallback)) for name in NAMES}


def _load(folder: Path | None, default: Persona) -> Persona:
    path, warning = folder, None
    try:
        if folder and (path := _file_of(folder, default.name)):
            return Persona(default.name, _text_of(path), Source.FILE)
    except Refusal as refusal:
        warning = refusal.reason
    except OSError as error:
        file = path.name if path and path != folder else f"{default.name}.md"
        warning = phrase("note.persona_unreadable", file=file, cause=error.strerror or "")
    return Persona(default.name, default.text, Source.BUILT_IN, warning)


def _file_of(folder: Path, name: str) -> Path | None:
    """Letter case does not matter. Any other near miss, such as `casper.md.txt`, is named."""
    wanted = f"{name}.md"
    alike = sorted(path for path in folder.iterdir() if path.name.lower().startswith(name))
    if same := [path for path in alike if path.name.lower() == wanted]:
        return folder / wanted if folder / wanted in same else same[0]
    if misses := [
        path for path in alike if path.suffix.lower() in (".md", ".markdown", ".txt", "")
    ]:
        raise Refusal(phrase("note.persona_misnamed", file=misses[0].name, wanted=wanted))
    return None


def _text_of(path: Path) -> str:
    size = path.stat().st_size
    if not path.is_file():
        raise Refusal(phrase("note.persona_not_a_file", file=path.name))
    if size > MAX_BYTES:
        raise Refusal(phrase("note.persona_too_large", file=path.name, limit=MAX_BYTES // 1000))
    try:
        text = path.read_text("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise Refusal(phrase("note.persona_not_utf8", file=path.name)) from None
    if not text:
        raise Refusal(phrase("note.persona_empty", file=path.name))
    return text


def export_personas(folder: Path, persona_set: PersonaSet, force: bool) -> list[Path]:
    """Write a built-in set as files to edit."""
    paths = {name: folder / f"{name}.md" for name in NAMES}
    if not force and (taken := ", ".join(path.name for path in paths.values() if path.exists())):
        raise FileExistsError(
            f"{folder} already has {taken}. Nothing was written; --force overwrites."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for name, path in paths.items():
        path.write_text(f"{built_in(name, persona_set).text}\n", "utf-8")
    return list(paths.values())
