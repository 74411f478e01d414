"""Telling a file's format from its name and its first bytes."""

import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from io import BytesIO
from pathlib import PurePath
from typing import IO

from dragoman.errors import DragomanError
from dragoman.formats.registry import FORMATS, UNREADABLE, Format

ZIP = "zip"  # An archive that is no document.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError, RuntimeError)
OPENING_BYTES = 2**16  # Room for a licence in a comment above the first element or entry.
_FIRST_LINES = 4096  # Bytes, which are enough for a hint.

_Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def recognise(
    name: str, head: bytes, among: Mapping[str, Format], whole: _Opener | None = None
) -> str | None:
    """Which of these formats a file is in, or for an archive, what it is. `whole` opens a longer file.

    Syntax outranks a suffix, except that of prose, which may quote anything. The opening of prose is a mere
    hint, so it counts only where no suffix tells.
    """
    refuse_unreadable(name, head)
    suffix, opening = PurePath(name).suffix.lower(), opening_of(head, OPENING_BYTES)
    named = next((known for known, one in among.items() if suffix in one.suffixes), None)
    if named and among[named].is_prose:
        return named
    if head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        found = _kind_of_archive(whole or (lambda: BytesIO(head)))
        return named if found == ZIP and named and among[named].mark else found
    for known, one in among.items():
        seen = opening if not one.is_prose else "" if named else opening[:_FIRST_LINES]
        if one.opening and re.match(one.opening, seen):
            return known
    return named


def refuse_unreadable(name: str, head: bytes) -> None:
    for one in UNREADABLE:
        leeway = 1024 * name.lower().endswith(one.suffixes)  # Readers of PDF look this far.
        if one.signature in head[: leeway + len(one.signature)]:
            raise DragomanError(f"Cannot read {name}: it is {one.what}.", one.remedy)


def opening_of(head: bytes, length: int = _FIRST_LINES) -> str:
    """Syntax is ASCII, so without zero bytes and a byte-order mark it reads alike in any encoding."""
    return head[:length].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")


def _kind_of_archive(whole: _Opener) -> str:
    try:
        with whole() as file, zipfile.ZipFile(file) as archive:
            names = archive.namelist()
            said = archive.open("mimetype").read(100).decode("latin-1") if "mimetype" in names else ""
    except ZIP_DAMAGE:  # Whoever reads it will say what is wrong.
        return ZIP
    folders = {name.partition("/")[0] + "/" for name in names} if "[Content_Types].xml" in names else ()
    marked = (
        known for known, one in FORMATS.items() if one.mark and (one.mark in said or one.mark in folders)
    )
    return next(marked, ZIP)
