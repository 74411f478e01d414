"""Gettext catalogues: fill the empty entries and mark them fuzzy. Other lines stay as they were."""

import gettext
import re

from dragoman.documents.job import Job
from dragoman.documents.po_entries import Entry, read_entries
from dragoman.documents.po_messages import Message, placeholders
from dragoman.documents.textfile import TextFile
from dragoman.text import languages

_CHARSET = re.compile(rb"Content-Type:[^\n]*charset=([\w.:-]+)", re.IGNORECASE)
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*(\d{1,2})\s*;\s*plural\s*=([^;]+)")


def translate_po(data: bytes, job: Job) -> bytes:
    declared = _CHARSET.search(data)
    file = TextFile(data, job, declared[1].decode() if declared else None)
    entries = read_entries(file, job)
    empty = [entry for entry in entries if entry.values.get("msgid") and not all(entry.translations.values())]
    if not empty:
        job.warn("", "No entry is empty, so nothing was translated.")
        return data
    header = _header(entries, file)
    _settle_language(header, job)
    forms = _plural_forms(header, job) if any("msgid_plural" in entry.values for entry in empty) else []
    blanks = [(entry, *blank) for entry in empty for blank in _blanks(entry, forms).items()]
    job.translate([message.segment for _, _, message in blanks])
    for entry, keyword, message in blanks:
        entry.set(keyword, message.write(job))
        entry.add_flag("fuzzy")
    fits = file.fits("".join(map(str, entries)))
    if not fits or (file.encoding == "utf-8" and not (declared and declared[1].lower() == b"utf-8")):
        _set_field(header, "Content-Type", "text/plain; charset=UTF-8")
    return file.encode("".join(map(str, entries)))


def _blanks(entry: Entry, forms: list[list[int]]) -> dict[str, Message]:
    """The empty translations of an entry, each with the message that it translates."""
    if "msgid_plural" not in entry.values:
        return {"msgstr": Message(entry.values["msgid"], entry.flags, f"line {entry.line}")}
    if not any(entry.translations.values()):
        entry.set_form_count(len(forms))
    return {
        keyword: _plural_message(entry, forms[index] if index < len(forms) else [], len(forms))
        for index, (keyword, text) in enumerate(entry.translations.items())
        if not text
    }


def _plural_message(entry: Entry, numbers: list[int], form_count: int) -> Message:
    """The model sees a number that takes this form: Russian has one word for 2 files and another for 5."""
    singular, plural = entry.values["msgid"], entry.values["msgid_plural"]
    others = [number for number in numbers if number > 1]
    # "One file" will not do for a form that also serves 21.
    if 1 in numbers and form_count > 1 and (not others or placeholders(singular) == placeholders(plural)):
        return Message(singular, entry.flags, f"line {entry.line}", count=1)
    return Message(plural, entry.flags, f"line {entry.line}", count=min(others or numbers, default=None))


def _plural_forms(header: Entry, job: Job) -> list[list[int]]:
    if forms := _numbers_of_each_form(_field(header, "Plural-Forms")):
        return forms
    _set_field(header, "Plural-Forms", usual := _usual_plural_forms(job.translator.target_language))
    return _numbers_of_each_form(usual)


def _numbers_of_each_form(rule: str) -> list[list[int]]:
    """Empty if the rule is missing, or is still a template's."""
    if not (match := _PLURAL_FORMS.search(rule)):
        return []
    try:
        form_of = gettext.c2py(match[2].strip())
        return [[n for n in range(200) if form_of(n) == form] for form in range(int(match[1]))]
    except (ValueError, ArithmeticError, SyntaxError, RecursionError):
        return []


def _usual_plural_forms(language: str | None) -> str:
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural

    try:
        rule = get_plural((language or "en").replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        rule = get_plural("en")
    # CLDR gives the Romance languages a third form for millions. Their catalogues go without it.
    form = gettext.c2py(rule.plural_expr)
    if rule.num_plurals == 3 and len({form(n) for n in range(1000)}) == 2:
        return f"nplurals=2; plural=({'n > 1' if form(0) == form(1) else 'n != 1'});"
    return rule.plural_forms


def _header(entries: list[Entry], file: TextFile) -> Entry:
    for entry in entries:
        if entry.values.get("msgid") == "" and "msgctxt" not in entry.values:
            return entry
    entries.insert(0, Entry.new_header(file.line_end))
    return entries[0]


def _settle_language(header: Entry, job: Job) -> None:
    stated, target = _field(header, "Language"), job.translator.target_language
    if target and not stated:
        _set_field(header, "Language", target.replace("-", "_"))
    elif target and not languages.matches(stated.partition("@")[0], target):
        job.warn(f"line {header.line}", f"Its language is {stated}, but the model's is {target}.")


def _field(header: Entry, name: str) -> str:
    match = re.search(rf"(?im)^{name}:(.*)$", header.values["msgstr"])
    return match[1].strip() if match else ""


def _set_field(header: Entry, name: str, value: str) -> None:
    text, found = re.subn(rf"(?im)^{name}:.*$", lambda _: f"{name}: {value}", header.values["msgstr"])
    if not found:
        text = (text.rstrip("\n") + f"\n{name}: {value}\n").lstrip("\n")
    header.set("msgstr", text)
