"""The sentences that are better kept from the model: it would only spoil them."""

from dataclasses import replace

from dragoman.alignment.links import Link
from dragoman.errors import Advice
from dragoman.languages import facts
from dragoman.text import languages
from dragoman.text.capitals import has_only_acronyms
from dragoman.text.dates import translated_date
from dragoman.text.foreign import identified, other_language
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.restoring import without_model
from dragoman.translation.sentence import FOREIGN, TERM, Fault, Rendering, Sentence

UNSPELLABLE = Fault("unreadable", "The model cannot spell these words, so they were left as they are.")
_LONGEST_NAME = 4  # Words.
_END_OF_LATIN = "\u0250"
_SHORTEST_SENTENCE = 4  # Letters. Fewer, in a strange script, are a symbol such as Ω.


def passed_through(sentence: Sentence, bare: BareTranslator) -> Rendering | None:
    """The rendering of a sentence that needs no model, or is not for this one."""
    source, target = bare.direction.source, bare.direction.target
    words = _all_words(sentence)
    if not sentence.has_words and (fault := _unreadable(sentence, bare)):
        return replace(without_model(sentence, target), faults=(fault,))
    if language := other_language(words, source, target, bare.model.source):
        return _untouched(sentence, _in_other_language(language, source))
    has_no_words = not sentence.has_words or has_only_acronyms(sentence.prose(), bare.model.source, source)
    if has_no_words and sum(placeable.kind == TERM for placeable in sentence.placeables) <= 1:
        return without_model(sentence, target)
    if not sentence.placeables and _is_a_name(sentence.text, source):
        return without_model(sentence, target)
    if all(placeable.kind == "number" for placeable in sentence.placeables):
        return _date(sentence, source, target)
    return None


def _is_a_name(text: str, language: str | None) -> bool:
    """Whether it is a person's name alone, as in a signature: perhaps a title, a given name, and more."""
    if not text.istitle() or not (given := facts(language).words("given_names")):
        return False
    words = [word for word in text.split() if word.rstrip(".") not in facts(language).words("titles")]
    is_plain = all(word.replace("-", "").replace("'", "").isalpha() for word in words)
    return is_plain and 1 < len(words) <= _LONGEST_NAME and words[0].partition("-")[0] in given


def _all_words(sentence: Sentence) -> str:
    others = tuple(one for one in sentence.placeables if one.kind not in (FOREIGN, TERM))
    return Sentence(sentence.text, others).prose()


def _unreadable(sentence: Sentence, bare: BareTranslator) -> Fault | None:
    """A name with one strange letter, such as Muñoz, is in a script that the model knows."""
    words = [placeable.text for placeable in sentence.placeables if placeable.kind == FOREIGN]
    letters = list(filter(str.isalpha, "".join(words)))
    if len(letters) < _SHORTEST_SENTENCE:
        return None
    if 2 * sum(map(bare.model.source.has_letter, letters)) > len(letters) and max(letters) < _END_OF_LATIN:
        return None if all(word[0].isupper() for word in words) else UNSPELLABLE
    message = "The model cannot read this script, so the text was left as it is."
    language = identified(_all_words(sentence), bare.direction.source, bare.direction.target)
    return _advising("unreadable", message, language) if language else Fault("unreadable", message)


def _in_other_language(language: str, source: str | None) -> Fault:
    found, expected = languages.name(language), languages.name(source or "")
    return _advising(
        "language", f"The text is in {found}, not {expected}, so it was left as it is.", language
    )


def _advising(kind: str, message: str, language: str) -> Fault:
    remedy = f"To translate it, make {language} the source language."
    return Fault(kind, f"{message} {remedy}", Advice("Give {source_language:{}}.", language))


def _untouched(sentence: Sentence, fault: Fault) -> Rendering:
    """Not even the glossary applies."""
    places = tuple(placeable.span for placeable in sentence.placeables)
    return Rendering(
        sentence.revealed, places, links=tuple(Link(one, one) for one in places), faults=(fault,)
    )


def _date(sentence: Sentence, source: str | None, target: str | None) -> Rendering | None:
    text = sentence.text.removesuffix(".")
    if (date := translated_date(text, source, target)) is None:
        return None
    date += "" if date.endswith(".") else sentence.text[len(text) :]
    return Rendering(date, (None,) * len(sentence.placeables), links=(Link((0, len(text)), (0, len(date))),))
