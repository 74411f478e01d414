"""Reading the files that a translation starts from."""

from dataclasses import replace
from pathlib import Path

from dragoman.documents.document import Existing, Original
from dragoman.documents.formats.registry import CATALOGUES, MAX_BYTES
from dragoman.errors import cannot_read
from dragoman.files import StrPath


def read_file(path: StrPath) -> bytes:
    """No more than it takes to see that the file is too large."""
    try:
        with Path(path).open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise cannot_read(path, error) from error


def with_existing(original: Original, output: Path, format: str, is_open_to_review: bool = False) -> Original:
    """A catalogue's output is added to, if it is there already."""
    if format not in CATALOGUES or not output.is_file() or output.is_relative_to("/dev"):
        return original
    if len(data := read_file(output)) > MAX_BYTES:
        raise original.refuse(f"{output} is larger than {MAX_BYTES // 2**20} MB.", "Name another output.")
    return replace(original, existing=Existing(data, str(output), is_open_to_review))
