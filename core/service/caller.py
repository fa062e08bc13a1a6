"""Who asks for a use case."""

from enum import Enum, auto


class Role(Enum):
    OUTSIDER = auto()
    """A guest, or someone from another organisation."""
    MEMBER = auto()
    ADMIN = auto()
