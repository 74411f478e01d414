"""Finding the names that a model has misspelt, translated or left out."""

from collections.abc import Iterator
from difflib import SequenceMatcher

import regex

from dragoman.models.lexicon import Dictionary
from dragoman.text.word_lists import all_words
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.lexical.lapse import Lapse, shown_words, written_words

_TITLE = r"(?:Mrs?|Ms|Dr|Mmes?|Mlle)"
_AFTER_TITLE = regex.compile(rf"(?<=(?:\b{_TITLE}\.?|\bM\.)\s)")
_NAME = regex.compile(rf"(?<!\w)(?:O['’]|Ma?c|{_AFTER_TITLE.pattern}L[ea] )?\p{{Lu}}\p{{Ll}}{{2,}}(?!\w)")
_WORD = regex.compile(r"(?:O['’])?\p{L}+")
_IS_TITLE = regex.compile(rf"{_TITLE}|Madam|Président|President|Chairman|Speaker")
_OPENING = regex.compile(r"(?<=(?:^|[.!?:\"“«(])\W*)")
_ALIKE = 0.6  # The share of two words' letters that match.


def lost_names(candidate: Candidate, dictionary: Dictionary, language: str | None) -> Iterator[Lapse]:
    """A name that the lexicon has may rightly change, as London does, but not into a word that it lacks."""
    shown, text = candidate.view.shown.text, candidate.draft.text
    kept = {word.replace("’", "'") for word in _WORD.findall(text)}
    missing = [
        name
        for name in shown_words(candidate, _NAME)
        if not kept.issuperset(name[0].replace("’", "'").split())
    ]
    if not missing:
        return
    sources = set(_WORD.findall(shown))
    new = [word for word in written_words(candidate, _WORD) if word[0] not in sources]
    for name in missing:
        is_sure = _must_stay(name, dictionary, language)
        if not is_sure and (dictionary.source.is_ordinary(name[0]) or not dictionary.source.is_name(name[0])):
            continue
        alike = max(new, key=lambda word: _likeness(name[0], word[0]), default=None)
        if alike and alike[0][0].isupper() and _likeness(name[0], alike[0]) >= _ALIKE:
            if is_sure or alike[0] not in dictionary.target:
                new.remove(alike)
                right = name[0] if is_sure else dictionary.translations.get(name[0], name[0])
                yield Lapse(name.span(), alike.span(), right, is_name=True)
        elif is_sure or (name[0].lower() in kept and not dictionary.target.is_ordinary(name[0])):
            yield Lapse(name.span(), None, name[0], is_name=True)


def _must_stay(name: regex.Match[str], dictionary: Dictionary, language: str | None) -> bool:
    """Whether it follows a title, as in Mrs. Baker, or else is new to the model, which can only guess."""
    if _AFTER_TITLE.match(name.string, name.start()):
        return not _IS_TITLE.fullmatch(name[0])
    if name[0] in dictionary.source or _IS_TITLE.fullmatch(name[0]):
        return False
    return not _OPENING.match(name.string, name.start()) or name[0].lower() not in all_words(language)


def _likeness(name: str, word: str) -> float:
    return SequenceMatcher(None, name.lower(), word.lower()).ratio()
