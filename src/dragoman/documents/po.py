"""Gettext catalogues: fill the empty entries and mark them fuzzy. Other lines stay as they were."""

import gettext
import re
from collections.abc import Callable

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
    singular_forms = _singular_forms(header, job) if any("msgid_plural" in e.values for e in empty) else []
    blanks = [(e, keyword, message) for e in empty for keyword, message in _blanks(e, singular_forms).items()]
    job.translate(list(dict.fromkeys(message.segment for _, _, message in blanks)))
    for entry, keyword, message in blanks:
        entry.set(keyword, message.write(job))
        entry.add_flag("fuzzy")
    fits = file.fits("".join(map(str, entries)))
    if not fits or (file.encoding == "utf-8" and not (declared and declared[1].lower() == b"utf-8")):
        _set_field(header, "Content-Type", "text/plain; charset=UTF-8")
    return file.encode("".join(map(str, entries)))


def _blanks(entry: Entry, singular_forms: list[bool | None]) -> dict[str, Message]:
    """The empty translations of an entry, each with the message that it translates."""
    singular = Message(entry.values["msgid"], entry.flags, f"line {entry.line}")
    if "msgid_plural" not in entry.values:
        return {"msgstr": singular}
    plural = Message(entry.values["msgid_plural"], entry.flags, f"line {entry.line}")
    shows_number = placeholders(singular.text) == placeholders(plural.text)
    if not any(entry.translations.values()):
        entry.set_form_count(len(singular_forms))
    in_singular = {n for n, form in enumerate(singular_forms) if form or (form is None and shows_number)}
    translations = enumerate(entry.translations.items())
    return {
        keyword: singular if n in in_singular else plural for n, (keyword, text) in translations if not text
    }


def _singular_forms(header: Entry, job: Job) -> list[bool | None]:
    """For each plural form, whether it is the singular. None: it also serves other numbers, such as 21."""
    rule = _plural_rule(_field(header, "Plural-Forms"))
    if rule is None:
        _set_field(header, "Plural-Forms", usual := _usual_plural_forms(job.translator.target_language))
        rule = _plural_rule(usual)
    assert rule is not None
    count, form_of_one, is_shared = rule
    return [count > 1 and form == form_of_one and (None if is_shared else True) for form in range(count)]


def _plural_rule(plural_forms: str) -> tuple[int, int, bool] | None:
    """The number of forms, the form for one, and whether any other number has that form."""
    if not (match := _PLURAL_FORMS.search(plural_forms)) or not int(match[1]):
        return None
    try:
        form: Callable[[int], int] = gettext.c2py(match[2].strip())
        return int(match[1]), form(1), any(form(n) == form(1) for n in range(2, 200))
    except (ValueError, ArithmeticError, SyntaxError, RecursionError):
        return None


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
