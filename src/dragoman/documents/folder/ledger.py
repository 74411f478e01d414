"""What earlier runs wrote into an output folder. It tells a machine's file from one that a person edited."""

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path

from dragoman.documents.reading import read_file
from dragoman.errors import DragomanError
from dragoman.files import write_atomically

NAME = ".dragoman-folder.json"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Record:
    """Digests of a file's source, of how it was translated, and of the result."""

    source: str
    settings: str
    output: str
    has_human_work: bool = False
    """Whether it is a catalogue that was only added to."""


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._path = folder / NAME
        self.records = self._read() if self._path.exists() else {}
        """By each file's path within the folder."""
        self._saved = dict(self.records)

    def save(self) -> None:
        if self.records != self._saved:
            files = {name: asdict(record) for name, record in sorted(self.records.items())}
            write_atomically(
                self._path, json.dumps({"format_version": FORMAT_VERSION, "files": files}, indent=1)
            )
            self._saved = dict(self.records)

    def _read(self) -> dict[str, Record]:
        try:
            stored = json.loads(read_file(self._path))
            if stored["format_version"] > FORMAT_VERSION:
                raise DragomanError(f"{self._path} was written by a later Dragoman.", "Upgrade Dragoman.")
            return {name: Record(**fields) for name, fields in stored["files"].items()}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise DragomanError(
                f"{self._path} is damaged.", "Delete it. The files that are there will then count as edited."
            ) from None
