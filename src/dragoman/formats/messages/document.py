"""A program's catalogue of messages: its values are translated, and an output is brought up to date."""

from dragoman.errors import DragomanError
from dragoman.formats.document import Document, Original
from dragoman.formats.messages.entries import Path, key_of
from dragoman.formats.messages.following import Plan, held_digest, source_text
from dragoman.formats.messages.known import known_texts
from dragoman.formats.messages.plurals import sample_numbers
from dragoman.formats.messages.syntaxes import Catalogue
from dragoman.formats.messages.values import Value
from dragoman.formats.textfile import TextFile
from dragoman.formats.update import GONE, Update, digest
from dragoman.text import languages
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.text.xml import declared_encoding

_XML = ("android", "qt")


def read_json(original: Original) -> Document:
    return _read(original, "json")


def read_yaml(original: Original) -> Document:
    return _read(original, "yaml")


def read_android(original: Original) -> Document:
    return _read(original, "android")


def read_properties(original: Original) -> Document:
    return _read(original, "properties")


def read_strings(original: Original) -> Document:
    return _read(original, "strings")


def read_qt(original: Original) -> Document:
    return _read(original, "qt")


def _read(original: Original, syntax: str) -> Document:
    language, update = original.target_language, original.update
    file, source = _opened(original, syntax, original.source_language)
    source, before = source.for_language(language) if language else source, None
    if update.data:
        with original.reading_output() as output:
            own_file, before = _opened(output, syntax, language)
        file = file if update.is_untouched else own_file
    plan = Plan(source, before, original)
    given = dict(known_texts(source.root, original.source_language, language)) if syntax != "qt" else {}
    # A Qt catalogue may come partly translated.
    given |= {
        path: one.value.text
        for path, one in plan.wanted.items()
        if one.source and one.value and one.value.text
    }
    values = {
        path: Value(source_text(plan.wanted[path]), key_of(path), plan.wanted[path], source)
        for path, claim in plan.claims.items()
        if update.wants(claim) and path not in given
    }
    _remark(original, source, bool(values) or (syntax != "qt" and bool(given)))

    def write() -> bytes:
        texts = given | {path: value.write(original) for path, value in values.items()}
        final = Plan(source, before, original, lambda path: texts.get(path, "")) if plan.unsure else plan
        original.warnings.extend(f"{update.name}, {key_of(path)}: {GONE}" for path in final.unused)
        for path in sorted({path[:-1] for path in final.unsure if path[-1].isdecimal()}):
            original.warn(
                key_of(path), f"The list in {update.name} had another length. Check the order of its items."
            )
        edits = (
            _edit(path, final, texts.get(path), values.get(path), source, update) for path in final.claims
        )
        return _encoded(Rewrite(final.output.text, filter(None, edits)).text, file, syntax)

    return Document(original, [segment for value in values.values() for segment in value.segments], write)


def _edit(
    path: Path, plan: Plan, new: str | None, value: Value | None, source: Catalogue, update: Update
) -> Edit | None:
    """What puts a message's new text, or the one that is kept, into its place."""
    claim, place, own = plan.claims[path], plan.places.get(path), plan.wanted[path]
    if not (place and place.value):  # It is inherited.
        return None
    if new is not None and update.wants(claim):
        is_copy = value is None and own.source is not None
        if update.takes(claim, held_digest(own) if is_copy else digest(new), value.segments if value else ()):
            if is_copy and own.value:
                return Edit(*place.value.span, source.text[slice(*own.value.span)])
            return Edit(*place.value.span, place.value.spell(new)) if new != place.value.text else None
    text = plan.held[path].text
    if text == place.value.text and not (claim.is_stale and place.is_finished):
        return None
    claim.row = claim.row._replace(text=digest(text))
    return Edit(*place.value.span, place.value.spell(text))


def _opened(original: Original, syntax: str, language: str | None) -> tuple[TextFile, Catalogue]:
    file = TextFile(original, declared_encoding(original.data) if syntax in _XML else None)
    try:
        return file, Catalogue.read(syntax, file.text, language)
    except DragomanError as error:
        raise original.refuse(f"{error.cause}.") from None


def _remark(original: Original, source: Catalogue, has_work: bool) -> None:
    target = original.target_language
    if not has_work and not original.update.data:
        original.warn("", "No message is open to translation, so nothing was translated.")
    if source.syntax == "qt" and target:
        from dragoman.formats.messages.qt import languages_of

        if not languages.matches(stated := languages_of(source.text)[1] or target, target):
            original.warn("", f"Its language is {stated}, but the model's is {target}.")
    has_old_plurals = source.syntax == "json" and '_plural"' in source.text
    if has_old_plurals and len(sample_numbers(target)) > 2:
        original.warn("", "Keys that end in _plural give only two forms. Use i18next's _one and _other.")


def _encoded(text: str, file: TextFile, syntax: str) -> bytes:
    if syntax in _XML and declared_encoding(text[:200].encode()):
        return file.encode_with_references(text)
    if syntax == "properties" and not file.encoding.startswith("utf"):
        from dragoman.formats.messages.escapes import as_unicode_escapes

        foreign = "".join(letter for letter in set(text) if not file.fits(letter))
        text = as_unicode_escapes(text, f"[{foreign}]") if foreign else text
    return file.encode(text)
