"""One source on its way into one output, which may hold a person's work."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from io import BytesIO
from pathlib import Path

from dragoman.documents.output import Output
from dragoman.documents.output_name import check_output_name
from dragoman.documents.reading import read_file
from dragoman.documents.record import Record
from dragoman.errors import Advice, DragomanError
from dragoman.formats.as_document import format_of, read_document
from dragoman.formats.document import Document, Original
from dragoman.formats.registry import DOCUMENTS, KEYED, MAX_BYTES
from dragoman.formats.update import Claim, Row, Unmergeable, Update, digest
from dragoman.text.locales import base_language

log = logging.getLogger(__name__)

_WHOLE = ("*",)  # The key of the one unit of a file that cannot be merged with.


@dataclass(frozen=True)
class Mode:
    check: bool = False
    force: bool = False
    confirm: bool = False

    def __post_init__(self) -> None:
        if self.check + self.force + self.confirm > 1:
            raise DragomanError(Advice("Give only one of {check:True}, {force:True} and {confirm:True}."))


class Job:
    """Call `open`, translate the document that it gives, and `save` that."""

    def __init__(
        self,
        original: Original,
        path: Path,
        format: str,
        mode: Mode,
        settings: str = "",
        ledger: Callable[[bytes], Record | None] | None = None,
    ) -> None:
        """`format` is the output's. In a folder, `ledger` gives what that says of the output's content."""
        self._format, self._mode = DOCUMENTS[format], mode
        is_catalogue = self._format.units == "messages" and format == format_of(original)
        if format == format_of(original) and not ledger:
            check_output_name(path, format, original.name)
        self._output = Output(path, is_catalogue or bool(ledger), [original.name])
        self._data = read_file(path) if path.exists() else b""
        last = None if mode.force and _is_unreadable(self._output) else self._output.record()
        self._saved = last if last and self._output.has_record_in_place() else None
        self._record = last = last or (ledger(self._data) if ledger and self._data else None)
        self._source = digest(original.data, *sorted(original.anchors))
        self._settings = settings or (last.settings if last else "")
        self.original = replace(
            original,
            source_language=original.source_language
            or (last.source_language if last else "en" if mode.check else None),
            target_language=original.target_language or (last.target_language if last else None),
        )
        is_untouched = not self._data.strip() or bool(
            last and last.is_untouched and last.output == digest(self._data)
        )
        self._keeps_copy = mode.force and not is_untouched
        self.update = Update(str(path), confirms=mode.confirm)
        if self._data.strip() and not mode.force:
            has_new_settings = bool(last and last.settings and last.settings != self._settings)
            self.update = Update(
                str(path), self._data, last.rows if last else [], is_untouched, has_new_settings, mode.confirm
            )
        self._whole: Claim | None = None
        self._is_outdated = False
        is_document = self._format.units != "messages"
        self.is_unrecorded = bool(self.update.data) and is_document and not last and not mode.confirm
        """Whether the output is a document of which nobody knows what source it translates."""

    def open(
        self, read: Callable[[Original], Document] = read_document, is_review: bool = False
    ) -> Document | None:
        """The segments that need a translation. None if the output is to stay as it is."""
        update, last = self.update, self._record
        update.is_review = is_review
        self._check_output()
        is_same_source = bool(update.data and last and last.source == self._source)
        if last and self._saved and last.rows and is_same_source and last.output == digest(update.data):
            has_stale = any(row.state == "stale" for row in last.rows)
            if not (has_stale or update.has_new_settings or is_review):
                return None
        if update.data and update.is_untouched and not is_same_source and (self._is_whole or not update.rows):
            update.data, update.rows = b"", []  # No part of it can be used apart from the rest.
            self._is_outdated = True
        document = self._read(read, is_same_source)
        if is_review or not self.update.data or any(claim.is_open for claim in self.update.claims):
            return document
        may_have_marks = update.confirms and self._format.units == "messages"
        if self._whole or (is_same_source and not may_have_marks):
            self._save(None)
            if self._whole and self._whole.is_stale:
                raise Unmergeable(
                    f"{update.name} is stale: it was edited, and its source has changed.",
                    Advice("Bring it up to date yourself, and then give {confirm:True}."),
                )
            return None
        return document

    def save(self, content: bytes, document: Document) -> bool:
        """Returns whether the machine has had anything to write."""
        if self.is_unrecorded and digest(content) != digest(self._data):
            raise self.refusal_of_unrecorded()
        if self._whole and not self.update.takes(self._whole, digest(content), document.segments):
            content = self._data
        self._keeps_copy |= bool(self.update.overruled)
        self._save(None if self._output.path.exists() and content == self._data else content)
        return content != self._data or any(claim.is_open for claim in self.update.claims)

    def notices(self) -> list[str]:
        name = self.update.name
        replaced = (f"{name}, {where}".removesuffix(", ") for where in self.update.overruled)
        return [*self.update.notices(), *(f"{at}: The review replaced a person's text." for at in replaced)]

    def findings(self, read: Callable[[Original], Document] = read_document) -> list[str]:
        """What is missing or stale."""
        if not self.update.data and (self.original.data.strip() or not self._output.path.exists()):
            return [f"{self.update.name}: Missing."]
        try:
            if self.is_unrecorded:
                raise self.refusal_of_unrecorded()
            self.open(read)
        except Unmergeable as error:
            return [error.cause]
        if self._is_outdated:
            return [f"{self.update.name}: Out of date."]
        if self._format in KEYED.values() and not self._record:
            log.warning("%s has no record, so a change to a source cannot be seen.", self.update.name)
        return [*self.update.lacks(), *self.update.notices()]

    def refusal_of_unrecorded(self) -> Unmergeable:
        return Unmergeable(
            f"{self.update.name} is there already, and with no record of it, it counts as a person's work.",
            Advice("{confirm:True} takes it as up to date."),
        )

    @property
    def _is_whole(self) -> bool:
        return self._format.units == "file" or [row.key for row in self.update.rows] == [_WHOLE]

    def _check_output(self) -> None:
        update, last = self.update, self._record
        if len(update.data) > MAX_BYTES:
            raise Unmergeable(f"{update.name} is larger than {MAX_BYTES // 2**20} MB.")
        was, now = base_language(last.target_language if last else None), self.original.target_language
        if update.data and was and now and was != base_language(now) and not update.is_untouched:
            raise Unmergeable(
                f"{update.name} holds a person's translation into {was}, and this is into {now}."
            )

    def _read(self, read: Callable[[Original], Document], is_same_source: bool) -> Document:
        update, last = self.update, self._record
        if self.is_unrecorded:  # It may turn out to be just what the machine writes.
            self.update = update = Update(update.name, is_review=update.is_review)
        is_adrift = (
            self._format.units == "lines" and update.data and last and not (last.rows or is_same_source)
        )
        if not (self._is_whole or (is_adrift and not update.confirms)):
            try:
                return read(replace(self.original, update=update))
            except Unmergeable:
                if self._format.units != "lines" or update.rows:
                    raise
        row = next(iter(update.rows), None)
        if last and update.data and not row:
            row = Row(_WHOLE, last.source, last.output, "machine" if last.is_untouched else "person")
        # An edit, or a mere saving, may be of any other part of the file.
        stays_stale = row is not None and row.state == "stale" and row.basis != self._source
        text = digest(update.data) if update.data else ""
        self._whole = update.claim(_WHOLE, "", self._source, text, row, is_marked=stays_stale)
        return read(self.original) if update.wants(self._whole) else Document(self.original, [], bytes)

    def _save(self, content: bytes | None) -> None:
        rows, original = [*(claim.row for claim in self.update.claims), *self.update.unused], self.original
        record = Record(
            self._source,
            digest(self._data if content is None else content),
            self._settings,
            original.source_language,
            original.target_language,
            self.update.is_untouched and all(row.state == "machine" for row in rows),
            rows,
        )
        if not self._mode.check and (content is not None or record != self._saved):
            written = None if content is None else BytesIO(content)
            self._output.save(written, record, self._keeps_copy and content is not None)


def _is_unreadable(output: Output) -> bool:
    try:
        output.record()
    except DragomanError:
        return True
    return False
