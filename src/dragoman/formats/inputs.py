"""Something that can be read again and again: a file, a member of a zip, or a copy of a pipe."""

import shutil
import tempfile
import weakref
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import IO

from dragoman.errors import DragomanError
from dragoman.formats.registry import SUFFIXES_OF_PAIRS
from dragoman.text.compression import check_expansion, open_input, read_chunks
from dragoman.text.decoding import Decoder, line_groups


class Input:
    def __init__(
        self,
        path: Path,
        member: zipfile.ZipInfo | None = None,
        name: str | None = None,
        *,
        languages: tuple[str, ...] = (),
    ) -> None:
        self.name = name or str(path)
        self._member, self._languages = member, languages
        self._archive: Input | None = None
        # Kept from pass to pass, so that the encoding is settled, and told of, once.
        self._decoders: dict[tuple[str | None, str | None], Decoder] = {}
        self.path = self._copy(path) if path.is_fifo() else path
        self.size = member.compress_size if member else self.path.stat().st_size

    @property
    def plain_name(self) -> PurePosixPath:
        """The name without .gz or .xz."""
        name = PurePosixPath(Path(self.name).as_posix())
        return name.with_suffix("") if name.suffix.lower() in (".gz", ".xz") else name

    @property
    def has_suffix_of_pairs(self) -> bool:
        return self.plain_name.suffix.lower() in SUFFIXES_OF_PAIRS

    def head(self) -> bytes:
        return next(self.chunks(), b"")

    def chunks(self) -> Iterator[bytes]:
        with self.open() as file:
            yield from read_chunks(file, self.name)

    def text(self, encoding: str | None = None, *, declared: str | None = None) -> Iterator[str]:
        return self.decoder(encoding, declared=declared).stream(self.chunks())

    def decoder(self, encoding: str | None = None, *, declared: str | None = None) -> Decoder:
        decoder = Decoder(self.name, encoding, declared, self._languages)
        return self._decoders.setdefault((encoding, declared), decoder)

    def lines(self, encoding: str | None = None, *, declared: str | None = None) -> Iterator[str]:
        return chain.from_iterable(line_groups(self.text(encoding, declared=declared), self.name))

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
            raise DragomanError(f"{self.name} is protected by a password.", "Unzip it first.")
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
