"""Something that can be read again and again: a file, a member of a zip, or a copy of a pipe."""

import codecs
import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from dragoman.errors import DragomanError
from dragoman.text.decoding import check_expansion, decode_stream, open_input, read_chunks, split_lines


class Input:
    def __init__(self, path: Path, member: zipfile.ZipInfo | None = None, name: str | None = None) -> None:
        self.name = name or str(path)
        self._member = member
        self._archive: Input | None = None
        self.path = self._copy(path) if path.is_fifo() else path
        self.size = member.compress_size if member else self.path.stat().st_size

    @property
    def plain_name(self) -> PurePosixPath:
        """The name without .gz or .xz."""
        name = PurePosixPath(Path(self.name).as_posix())
        return name.with_suffix("") if name.suffix.lower() in (".gz", ".xz") else name

    def head(self) -> bytes:
        return next(self.chunks(), b"")

    def chunks(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from read_chunks(file, self.name)

    def text(
        self, encoding: str | None, languages: Sequence[str], declared: str | None = None
    ) -> Iterator[str]:
        """One --encoding serves all of a command's files, so it gives way where a file is plainly UTF-8."""
        if encoding and _is_plainly_utf8(self.head()):
            encoding = "utf-8"
        return decode_stream(self.chunks(), self.name, encoding, languages, declared)

    def lines(
        self, encoding: str | None, languages: Sequence[str], declared: str | None = None
    ) -> Iterator[str]:
        pieces = self.text(encoding, languages, declared)
        first = next(pieces, "")
        pieces = chain([first], pieces)
        if "\n" not in first and first.count("\r") > 1:  # Excel for Mac can end every line with CR.
            pieces = (piece.replace("\r", "\n") for piece in pieces)
        return split_lines(pieces, self.name)

    def members(self) -> list["Input"]:
        """The files inside a zip, once their sizes have been found reasonable."""
        with self._zip() as archive:
            listed = [member for member in archive.infolist() if not member.is_dir()]
        check_expansion(self.name, self.size, sum(member.file_size for member in listed))
        inputs = [Input(self.path, member, f"{self.name}/{member.filename}") for member in listed]
        for member in inputs:
            member._archive = self  # Keeps the copy of a pipe alive.
        return inputs

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self._member is None:
            with open_input(self.path) as file:
                yield file
        elif self._member.flag_bits & 1:
            raise DragomanError(f"{self.name} is protected by a password. Unzip it first.")
        else:
            with self._zip() as archive, archive.open(self._member) as file:
                yield file

    @contextmanager
    def _zip(self) -> Iterator[zipfile.ZipFile]:
        try:
            with open_input(self.path) as file, zipfile.ZipFile(file) as archive:
                yield archive
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError, OSError) as error:
            raise DragomanError(f"Cannot read {self.name}: it is damaged or cut short ({error}).") from error

    def _copy(self, pipe: Path) -> Path:
        with (
            open_input(pipe) as stream,
            tempfile.NamedTemporaryFile(prefix="dragoman-", delete=False) as copy,
        ):
            weakref.finalize(self, Path(copy.name).unlink, missing_ok=True)
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)


def _is_plainly_utf8(head: bytes) -> bool:
    """Other encodings pass for UTF-8 by chance only over a character or two."""
    try:
        text = codecs.getincrementaldecoder("utf-8")().decode(head)
    except UnicodeDecodeError:
        return False
    return len(head) - len(text) > 3
