"""A folder of decision records. Nothing in it is deleted, and only our own files are replaced."""

from dataclasses import dataclass, field
from pathlib import Path

from core.archive.madr import RecordFile, index_of, index_row
from core.locales import Language
from core.records import new_key


@dataclass
class RecordFolder:
    path: Path
    written: int = 0
    unchanged: int = 0
    left_alone: list[str] = field(default_factory=list)
    """The names of files that were in the way: somebody else's, or edited since we wrote them."""

    def put(self, record: RecordFile) -> None:
        file = self.path / record.name
        present = _text_of(file) if file.exists() or file.is_symlink() else None
        if present == record.text:
            self.unchanged += 1
        elif present is None or record.may_replace(present):
            self._write(file, record.text)
            self.written += 1
        else:
            self.left_alone.append(record.name)

    def put_index(self, language: Language) -> None:
        """It lists the records of earlier exports too."""
        rows = (index_row(file.name, _text_of(file)) for file in self.path.glob("[0-9]*.md"))
        self.put(index_of(filter(None, rows), language))

    def _write(self, file: Path, text: str) -> None:
        """In one step, because half a file would pass for an edited one ever after."""
        self.path.mkdir(parents=True, exist_ok=True)
        draft = self.path / f".magi-{new_key()}"
        try:
            draft.write_bytes(text.encode())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)


def _text_of(file: Path) -> str:
    """Empty for a link or a folder, which is never ours."""
    return file.read_text("utf-8", "replace") if file.is_file() and not file.is_symlink() else ""
