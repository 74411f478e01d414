"""A translation keeps its document's format, so the name that it is saved under must not promise another."""

import logging
from pathlib import Path

from dragoman.documents.formats.registry import ALL_SUFFIXES, FORMATS, SUFFIXES
from dragoman.errors import DragomanError

log = logging.getLogger(__name__)

# Names that people expect a conversion from, though no format here has them.
_OTHER_DOCUMENTS = (".doc", ".pdf", ".ppt", ".rtf", ".xls")
_BINARY_FORMATS = ("docx", "pptx", "xlsx", "odt", "odp", "ods", "epub")


def check_output_name(output: Path, format: str, input_name: str = "") -> None:
    """Text under another text format's name can still be opened, so that gets only a warning."""
    suffix, format = output.suffix.lower(), format.lower().lstrip(".")
    format = SUFFIXES.get(f".{format}", format)
    promised = SUFFIXES.get(suffix, suffix if suffix in _OTHER_DOCUMENTS else format)
    if promised == format or format not in FORMATS or suffix == Path(input_name).suffix.lower():
        return
    fitting = next((one for one, name in ALL_SUFFIXES.items() if name == format), ".txt")
    cause = f"{output} is named as {suffix}, but the translation stays {fitting}: formats are not converted."
    if format in _BINARY_FORMATS or promised in (*_BINARY_FORMATS, *_OTHER_DOCUMENTS):
        raise DragomanError(cause, f"End the name in {fitting}.")
    if suffix != fitting:
        log.warning("%s", cause)
