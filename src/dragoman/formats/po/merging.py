"""Bringing a translated catalogue into step with its template, much as msgmerge does."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from itertools import groupby

from dragoman.formats.document import Original
from dragoman.formats.po.comments import OURS
from dragoman.formats.po.syntax import Entry, MalformedPo, read_entries
from dragoman.formats.update import Claim, digest, is_machines
from dragoman.text.matching import predecessors, similarity

_LEAST_ALIKE = 0.6  # msgmerge's own limit for taking one msgid as an edit of another.
_FROM_TEMPLATE = ("#.", "#:")


@dataclass
class Merged:
    claim: Claim
    fresh: Entry
    """The template's, with the translators' comments."""
    kept: Entry
    """The same with the translation that is there."""


def merged(
    template: Sequence[Entry], existing: Sequence[Entry], original: Original
) -> tuple[list[Merged], list[Entry]]:
    """Each message of the template, and what is to follow them: people's obsolete entries, and comments."""
    update, rows = original.update, {row.key: row for row in original.update.rows}
    # msgmerge may have copied the machine's text to another msgid.
    machines = {row.text: row for row in update.rows if row.state == "machine"}
    obsolete = list(_obsolete(existing))
    present = {_key(one): one for one in (*obsolete, *existing) if one.values and not one.is_header}
    ours = [one for one in template if one.values and not one.is_header]
    keys, was_obsolete = set(map(_key, ours)), set(map(id, obsolete))
    gone = {key: one for key, one in present.items() if key not in keys}
    for key, one in list(gone.items()):
        if id(one) not in was_obsolete and (not text_of(one) or is_machines(rows.get(key), text_of(one))):
            update.dropped += [_where(one)] if text_of(one) else []
            del gone[key]
    old = [
        one for key, one in present.items() if key in keys or (key in gone and id(one) not in was_obsolete)
    ]

    def likeness(i: int, j: int) -> float:
        return similarity(old[i].values["msgid"], ours[j].values["msgid"], _LEAST_ALIKE)

    was, found = predecessors(list(map(_key, old)), list(map(_key, ours)), likeness), []
    for j, entry in enumerate(ours):
        own = present.get(_key(entry)) or (gone.pop(_key(old[was[j]]), None) if j in was else None)
        given = text_of(entry)
        source = digest(*_source(entry), given)
        if own:
            text, is_guess = text_of(own), "fuzzy" in own.flags
            row = rows.get(_key(own)) or (machines.get(text) if is_guess else None)
            fits = _source(own) == _source(entry) and not (is_guess and rows)
            claim = update.claim(_key(entry), _where(entry), source, text, row, fits, _is_marked_stale(own))
        else:
            claim = update.claim(_key(entry), _where(entry), source, "", None)
        kept = _with_translation(entry, own, claim.is_stale) if own and not claim.is_open else entry
        if "read-only" in entry.flags and not given and not (own and text_of(own)):
            claim.lack = ""
        if not claim.is_open:
            claim.row = claim.row._replace(text=text_of(kept))
        found.append(Merged(claim, _with_comments(entry, own) if own else entry, kept))
    for one in gone.values():
        if id(one) not in was_obsolete:
            update.dropped.append(_where(one))
            original.warn("", f"{_where(one)} is gone. A person's translation is kept as obsolete.")
    return found, [*map(_as_obsolete, gone.values()), *(one for one in obsolete if not one.values)]


def text_of(entry: Entry) -> str:
    """A digest of all that a translator can change. Empty if the entry has no translation."""
    texts = list(entry.translations.values())
    said = [line.strip() for line in _translators(entry) if not line.startswith(OURS)]
    return digest(*texts, str("fuzzy" in entry.flags), *said) if any(texts) else ""


def _is_marked_stale(entry: Entry) -> bool:
    """As msgmerge marks it too: fuzzy, and with the source that it had before."""
    return "fuzzy" in entry.flags and any(line.startswith("#|") for line in entry.comments)


def _where(entry: Entry) -> str:
    """Not by its line, which the run may move."""
    context = f" ({entry.values['msgctxt'][:60]})" if entry.values.get("msgctxt") else ""
    return " ".join(f"“{entry.values['msgid'][:60]}”{context}".split())


def _key(entry: Entry) -> tuple[str]:
    return (digest(ascii((entry.values.get("msgctxt"), entry.values.get("msgid")))),)


def _source(entry: Entry) -> list[str]:
    return [entry.values.get(keyword, "") for keyword in ("msgctxt", "msgid", "msgid_plural")]


def _translators(entry: Entry) -> list[str]:
    return [line for line in entry.comments if re.match(r"#(?![.:,|=~])", line)]


def _with_comments(entry: Entry, own: Entry) -> Entry:
    new = deepcopy(entry)
    said = [line for line in _translators(own) if not line.startswith(OURS) and line not in entry.comments]
    new.comments = [*said, *filter(str.strip, entry.comments)]
    return new


def _with_translation(entry: Entry, own: Entry, is_stale: bool) -> Entry:
    new, is_same = deepcopy(own), _source(own) == _source(entry)
    before = [line for line in own.comments if line.startswith("#|")]
    if not is_same:
        sources = (lines for keyword, lines in own.lines.items() if not keyword.startswith("msgstr"))
        before = before or [
            f"#| {line}" for lines in sources for line in lines if line.lstrip()[:1] in ('"', "m")
        ]
        new.lines = {key: lines for key, lines in entry.lines.items() if not key.startswith("msgstr")}
        new.values = {keyword: entry.values[keyword] for keyword in new.lines}
        _set_forms(new, list(own.translations.values()))
    made = [line for line in entry.comments if line.startswith(_FROM_TEMPLATE)]
    wanted = {flag for flag in own.flags if not flag.endswith("-format")} | (entry.flags - {"fuzzy"})
    if is_stale:
        wanted.add("fuzzy")
    elif _is_marked_stale(own):  # It has been confirmed.
        wanted.discard("fuzzy")
    if (
        not is_same
        or wanted != own.flags
        or made != [one for one in own.comments if one.startswith(_FROM_TEMPLATE)]
    ):
        listed = ", ".join(sorted(filter(None, wanted), key=lambda flag: (flag != "fuzzy", flag)))
        flags = [f"#, {listed}{entry.line_end}"] if listed else []
        new.comments = [*_translators(new), *made, *flags, *(before if is_stale else ())]
    return new


def _set_forms(entry: Entry, texts: list[str]) -> None:
    """Where a plural has become a plain message, its other forms are kept as comments."""
    if "msgid_plural" in entry.values:
        for form, text in enumerate(texts):
            entry.set(f"msgstr[{form}]", text)
    else:
        entry.set("msgstr", texts[0])
        entry.comments += [f"# {line}{entry.line_end}" for text in texts[1:] for line in text.splitlines()]


def _obsolete(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Those that gettext has commented out with #~, and any comments that belong to no entry."""
    for has_values, group in groupby(entries, key=lambda entry: bool(entry.values)):
        run = [] if has_values else list(group)
        lines = [
            re.sub(r"^#~ ?(\|?)", lambda found: found[1] and "#|", one) for at in run for one in at.comments
        ]
        if any(map(str.strip, lines)):
            try:
                yield from list(read_entries(lines, "utf-8", run[0].line_end))
            except MalformedPo:
                yield from run


def _as_obsolete(entry: Entry) -> Entry:
    comments = [line for line in entry.comments if line.strip() and not line.startswith(_FROM_TEMPLATE)]
    lines = [f"#~ {line.rstrip()}{entry.line_end}" for own in entry.lines.values() for line in own]
    return Entry(entry.line_end, comments=[*(re.sub(r"^#\|", "#~|", line) for line in comments), *lines])
