"""Reading any file as a document: segments, and a way to write them back."""

from pkgutil import resolve_name

from dragoman.formats.document import Document, Original
from dragoman.formats.recognition import ZIP, opening_of, recognise, refuse_unreadable
from dragoman.formats.registry import DOCUMENTS, MAX_BYTES, named_format
from dragoman.formats.structure import is_data, looks_like_data


def read_document(original: Original) -> Document:
    if len(original.data) > MAX_BYTES:
        raise original.refuse(f"it is larger than {MAX_BYTES // 2**20} MB.", "Split it into parts.")
    refuse_unreadable(original.name, original.data)
    name = format_of(original)
    if name in ("lines", "text") and is_data(original.name, opening_of(original.data)):
        original.warn(
            "", "It looks like data or code. As plain text, its keys and keywords are translated too."
        )
    with original.refusing_deep_markup():
        return resolve_name(f"{__package__}.{DOCUMENTS[name].document}")(original)


def format_of(original: Original) -> str:
    return named_format(original.format) if original.format else detect_format(original.name, original.data)


def detect_format(name: str, data: bytes) -> str:
    """Prose in none of the formats is `lines`."""
    if (found := recognise(name, data, DOCUMENTS)) == ZIP:
        raise Original(data, name).refuse(
            "it is a ZIP archive but no document, or is damaged.", "Unpack it, and translate the folder."
        )
    if found:
        return found
    if (is_certain := is_data(name, opening := opening_of(data))) or looks_like_data(opening):
        raise Original(data, name).refuse(
            f"it holds data or code, in none of the formats ({', '.join(DOCUMENTS)}).",
            "Export its texts as PO or XLIFF" + ("." if is_certain else ", or name it .txt if it is prose."),
        )
    return "lines"
