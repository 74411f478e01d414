"""An OpenDocument file: its content and its styles, and those of each chart or document embedded in it."""

import posixpath
from collections.abc import Iterator

from dragoman.formats.archive import Archive
from dragoman.formats.document import Document, Original
from dragoman.formats.office.odf.language import carry_emphasis, set_direction, set_language
from dragoman.formats.office.odf.names import odf
from dragoman.formats.office.odf.parts import Part
from dragoman.formats.office.odf.sheets import Sheets
from dragoman.formats.office.odf.styles import Styles
from dragoman.formats.office.scripts import main_script, new_direction


def read_odt(original: Original) -> Document:
    return _read(Archive(original, "ODT"))


def read_odp(original: Original) -> Document:
    return _read(Archive(original, "ODP"))


def read_ods(original: Original) -> Document:
    return _read(Archive(original, "ODS"))


def _read(archive: Archive) -> Document:
    original = archive.original
    _check(archive)
    parts = list(_parts(archive, "", None))
    for name in archive.names:
        if name.endswith("/content.xml"):
            parts += _parts(archive, posixpath.dirname(name), parts[0].sheets)
    if parts[0].sheets and any(name.startswith(("Basic/", "Scripts/")) for name in archive.names):
        original.warn("", "Its macros are not read. Check any that look for the text of a cell.")
    slots = [slot for part in parts for slot in part.slots]
    old_script = main_script(slots)

    def write() -> None:
        for part in parts:
            part.write()
        script, kept = main_script(slots), {one for part in parts for one in part.kept_languages}
        for part in parts:
            if original.target_language:
                set_language(part.root, original.target_language, script, kept)
            if script != old_script:
                carry_emphasis(part.root, old_script, script)
            if (direction := new_direction(original)) and part.kind != "chart":
                set_direction(part.root, direction)

    return archive.document(slots, write)


def _check(archive: Archive) -> None:
    """A password encrypts the parts one by one, inside an archive that anyone can open."""
    manifest = archive.find("META-INF/manifest.xml")
    if manifest and next(archive.root(manifest).iter(odf("manifest:encryption-data")), None) is not None:
        raise archive.original.refuse("it is encrypted.", "Save it with no password.")
    if "content.xml" not in archive.names or archive.root("content.xml").find(odf("office:body")) is None:
        raise archive.original.refuse(
            "it is a ZIP archive but not an OpenDocument file.",
            f"Give it the suffix of its own format, or save it as {archive.kind}.",
        )


def _parts(archive: Archive, folder: str, host: Sheets | None) -> Iterator[Part]:
    content, styles = (posixpath.join(folder, name) for name in ("content.xml", "styles.xml"))
    if not archive.size(content) or archive.root(content).find(odf("office:body")) is None:
        return  # A formula, which is MathML.
    common = archive.root(styles) if archive.size(styles) else None
    for root in (archive.root(content), common):
        if root is not None:
            yield Part(root, Styles(root, common), archive.original, folder, host)
