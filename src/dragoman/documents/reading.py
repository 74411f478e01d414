"""Reading the files that a translation starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dragoman.errors import cannot_read
from dragoman.files import StrPath
from dragoman.formats.registry import MAX_BYTES


def read_file(path: StrPath) -> bytes:
    """No more than it takes to see that the file is too large."""
    with opened(path) as file:
        return file.read(MAX_BYTES + 1)


@contextmanager
def opened(path: StrPath) -> Iterator[BinaryIO]:
    try:
        with Path(path).open("rb") as file:
            yield file
    except OSError as error:
        raise cannot_read(path, error) from error
