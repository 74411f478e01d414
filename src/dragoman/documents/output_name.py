"""A translation keeps its document's format, so the name that it is saved under must not promise another."""

import logging
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.registry import ALL_SUFFIXES, DOCUMENTS, SUFFIXES, UNREADABLE_SUFFIXES

log = logging.getLogger(__name__)


def check_output_name(output: Path, format: str, input_name: str = "") -> None:
    """Text under another text format's name can still be opened, so that gets only a warning."""
    suffix, format = output.suffix.lower(), format.lower().lstrip(".")
    format = SUFFIXES.get(f".{format}", format)
    promised = SUFFIXES.get(suffix, suffix if suffix in UNREADABLE_SUFFIXES else format)
    if promised == format or format not in DOCUMENTS or suffix == Path(input_name).suffix.lower():
        return
    fitting = next((one for one, name in ALL_SUFFIXES.items() if name == format), ".txt")
    cause = f"{output} is named as {suffix}, but the translation stays {fitting}: formats are not converted."
    if promised not in DOCUMENTS or DOCUMENTS[format].mark or DOCUMENTS[promised].mark:
        raise DragomanError(cause, f"End the name in {fitting}.")
    if suffix != fitting:
        log.warning("%s", cause)
