"""The file that marks a folder as an output, so that it is never taken for an input.

Version 1 also held digests of each file as a whole. They serve until the file has a record of its own.
"""

import json
from hashlib import sha256
from pathlib import Path

from dragoman.documents.reading import read_file
from dragoman.documents.record import Record, beside
from dragoman.errors import DragomanError
from dragoman.files import write_atomically
from dragoman.formats.update import digest

NAME = ".dragoman-folder.json"
FORMAT_VERSION = 2


class Ledger:
    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, folder / NAME
        self._stored = self._read() if self._path.exists() else {}
        self._files = dict(self._stored.get("files", {}))

    def record(self, name: str, source: bytes, output: bytes) -> Record | None:
        """What version 1 says of the file with this path within the folder."""
        if (entry := self._files.get(name)) is None:
            return None

        def as_now(data: bytes, recorded: str) -> str:
            return digest(data) if sha256(data).hexdigest()[:32] == recorded else "another"

        digests = as_now(source, entry["source"]), as_now(output, entry["output"])
        return Record(*digests, is_untouched=not entry.get("has_human_work"))

    def save(self) -> None:
        files = {name: one for name, one in self._files.items() if not beside(self._folder / name).exists()}
        stored = {"format_version": FORMAT_VERSION, "files": files}
        if stored != self._stored:
            write_atomically(self._path, json.dumps(stored, indent=1) + "\n")
            self._stored = stored

    def _read(self) -> dict:
        try:
            stored = json.loads(read_file(self._path))
            if stored["format_version"] > FORMAT_VERSION:
                raise DragomanError(f"{self._path} was written by a later Dragoman.", "Upgrade Dragoman.")
            if not all(one["source"] and one["output"] for one in stored["files"].values()):
                raise ValueError
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise DragomanError(f"{self._path} is damaged.", "Restore or delete it.") from None
        return stored
