"""Gettext catalogues: fill the empty entries as fuzzy unless the memory has them. The rest stays."""

import re

from dragoman.formats.document import Document, Original
from dragoman.formats.format_strings import Message, placeholders
from dragoman.formats.po.comments import comment_on
from dragoman.formats.po.merging import Merged, merged, text_of
from dragoman.formats.po.pairs import STORED_PLURAL
from dragoman.formats.po.syntax import Entry, MalformedPo, declared_charset, plural_forms, read_entries
from dragoman.formats.provenance import is_approved
from dragoman.formats.textfile import TextFile, split_lines
from dragoman.text import languages

_FORM_COUNT = re.compile(r"nplurals\s*=\s*(\d{1,2})\s*;")
_NUMBERS = range(200)  # Plural rules look at the last two digits, so every form shows among these.


def read_po(original: Original) -> Document:
    update, charset = original.update, declared_charset(original.data)
    file = TextFile(original, charset)
    entries = template = _entries(file, original)
    if not update.data and not any(map(_is_to_be_filled, entries)):
        original.warn("", "No entry is empty, so nothing was translated.")
    if update.data:
        with original.reading_output() as output:
            entries = _entries(own := TextFile(output, declared_charset(output.data)), output)
        if not update.is_untouched:  # Its header stays, and so does its encoding.
            file, charset = own, declared_charset(update.data)
    messages, tail = merged(template, entries if update.data else [], original)
    to_fill = {id(one): one.fresh if update.wants(one.claim) else one.kept for one in messages}
    empty = {key: entry for key, entry in to_fill.items() if _is_to_be_filled(entry)}
    if not empty and not update.data:
        for one in messages:
            update.takes(one.claim, text_of(one.fresh))
        return Document(original, [], lambda: original.data)
    header = _header(template if update.is_untouched else entries, file)
    _settle_language(header, original)
    has_plurals = any("msgid_plural" in entry.values for entry in empty.values())
    forms = _settle_plural_forms(header, original) if has_plurals else []
    blanks = {key: _blanks(entry, forms) for key, entry in empty.items()}
    for one in messages:
        if id(one) in blanks and not update.is_review:
            one.claim.lack = one.claim.lack or "missing"  # Some forms of a plural.

    def written(one: Merged) -> Entry:
        entry, own = to_fill[id(one)], blanks.get(id(one), {})
        if own:
            _fill(entry, own, original)
        if entry is one.kept and entry is not one.fresh:
            one.claim.row = one.claim.row._replace(text=text_of(entry))
            return entry
        is_taken = update.takes(one.claim, text_of(entry), (message.segment for message in own.values()))
        return entry if is_taken else one.kept

    def write() -> bytes:
        body = list(map(written, messages))

        def text() -> str:
            if not update.data:
                return "".join(map(str, template))
            parts = (str(entry).strip("\r\n") for entry in (header, *body, *tail))
            return re.sub(r"\r\n?|\n", file.line_end, "\n\n".join(parts) + "\n")

        if not file.fits(text()) or (file.encoding == "utf-8" and (charset or "").lower() != "utf-8"):
            _set_field(header, "Content-Type", "text/plain; charset=UTF-8")
        return file.encode(text())

    return Document(original, [one.segment for own in blanks.values() for one in own.values()], write)


def _fill(entry: Entry, messages: dict[str, Message], original: Original) -> None:
    segments = [message.segment for message in messages.values()]
    for keyword, message in messages.items():
        entry.set(keyword, message.write(original))
    if not all(map(is_approved, segments)):
        entry.add_flag("fuzzy")
    comment_on(entry, segments)


def _entries(file: TextFile, original: Original) -> list[Entry]:
    try:
        entries = list(read_entries(split_lines(file.text), file.encoding, file.line_end))
    except MalformedPo as error:
        raise original.refuse(f"{error}.", "Check it with msgfmt.") from None
    for entry in entries:
        if entry.values and not _is_complete(entry):
            raise original.refuse(
                f"the entry at line {entry.line} lacks its msgid or msgstr.", "Check it with msgfmt."
            )
    return entries


def _is_to_be_filled(entry: Entry) -> bool:
    is_empty = not all(entry.translations.values())
    return is_empty and bool(entry.values.get("msgid")) and "read-only" not in entry.flags  # Weblate's lock.


def _is_complete(entry: Entry) -> bool:
    given = list(entry.translations)
    expected = [f"msgstr[{n}]" for n in range(len(given))] if "msgid_plural" in entry.values else ["msgstr"]
    return "msgid" in entry.values and bool(given) and given == expected


def _blanks(entry: Entry, forms: list[list[int]]) -> dict[str, Message]:
    """The empty translations of an entry, each with the message that it translates."""
    if "msgid_plural" not in entry.values:
        return {"msgstr": _message(entry.values["msgid"], entry)}
    if not any(entry.translations.values()):
        entry.set_form_count(len(forms))
    return {
        keyword: _plural_message(entry, forms[index] if index < len(forms) else [], len(forms))
        for index, (keyword, text) in enumerate(entry.translations.items())
        if not text
    }


def _message(text: str, entry: Entry, count: int | None = None) -> Message:
    message = Message(text, f"line {entry.line}", entry.flags, entry.values.get("msgctxt", ""), count)
    message.segment.key = message.segment.context
    return message


def _plural_message(entry: Entry, numbers: list[int], form_count: int) -> Message:
    """The model sees a number that takes this form: Russian has one word for 2 files and another for 5."""
    singular, plural = entry.values["msgid"], entry.values["msgid_plural"]
    others = [number for number in numbers if number > 1]
    # "One file" will not do for a form that also serves 21.
    if 1 in numbers and form_count > 1 and (not others or placeholders(singular) == placeholders(plural)):
        return _message(singular, entry, count=1)
    message = _message(plural, entry, count=min(others or numbers, default=None))
    # A memory holds two forms of a plural, and the second is not the right one for each of several.
    if numbers and STORED_PLURAL not in numbers:
        message.segment.message, message.segment.is_doubtful = "", True
    return message


def _settle_plural_forms(header: Entry, original: Original) -> list[list[int]]:
    if forms := _numbers_of_each_form(header.header_field("Plural-Forms")):
        return forms
    _set_field(header, "Plural-Forms", usual := _usual_plural_forms(original.target_language))
    return _numbers_of_each_form(usual)


def _numbers_of_each_form(rule: str) -> list[list[int]]:
    """Empty if the rule is missing, or is still a template's."""
    count, forms = _FORM_COUNT.search(rule), plural_forms(rule, _NUMBERS)
    if not (count and forms):
        return []
    return [[n for n in _NUMBERS if forms[n] == form] for form in range(int(count[1]))]


def _usual_plural_forms(language: str | None) -> str:
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural

    try:
        rule = get_plural((language or "en").replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        rule = get_plural("en")
    # CLDR gives the Romance languages a third form for millions. Their catalogues go without it.
    forms = plural_forms(rule.plural_forms, _NUMBERS)
    if rule.num_plurals == 3 and len(set(forms)) == 2:
        return f"nplurals=2; plural=({'n > 1' if forms[0] == forms[1] else 'n != 1'});"
    return rule.plural_forms


def _header(entries: list[Entry], file: TextFile) -> Entry:
    for entry in entries:
        if entry.is_header:
            return entry
    entries.insert(0, Entry.new_header(file.line_end))
    return entries[0]


def _settle_language(header: Entry, original: Original) -> None:
    stated, target = header.header_field("Language"), original.target_language
    if target and not stated:
        _set_field(header, "Language", target.replace("-", "_"))
    elif target and not languages.matches(stated.partition("@")[0], target):
        original.warn(f"line {header.line}", f"Its language is {stated}, but the model's is {target}.")


def _set_field(header: Entry, name: str, value: str) -> None:
    text, found = re.subn(rf"(?im)^{name}:.*$", lambda _: f"{name}: {value}", header.values["msgstr"])
    if not found:
        text = (text.rstrip("\n") + f"\n{name}: {value}\n").lstrip("\n")
    header.set("msgstr", text)
