"""The operator's persona files."""

from pathlib import Path

from core.council.personas import NAMES, Persona, Personas, PersonaSet, Source, built_in
from core.locales import phrase


def load_personas(folder: Path | None, fallback: PersonaSet = PersonaSet.CLASSIC) -> Personas:
    """Read the operator's files afresh, with a built-in text for each one that is missing."""
    return {name: _load(name, folder, fallback) for name in NAMES}


def _load(name: str, folder: Path | None, fallback: PersonaSet) -> Persona:
    default = built_in(name, fallback)
    if folder is None:
        return default
    path = folder / f"{name}.md"
    try:
        text = path.read_text("utf-8-sig").strip()
    except FileNotFoundError:
        return default
    except OSError as error:
        warning = phrase("note.persona_unreadable", file=path.name, cause=error.strerror or "")
    except UnicodeDecodeError:
        warning = phrase("note.persona_not_utf8", file=path.name)
    else:
        if text:
            return Persona(name, text, Source.FILE)
        warning = phrase("note.persona_empty", file=path.name)
    return Persona(name, default.text, Source.BUILT_IN, warning)
