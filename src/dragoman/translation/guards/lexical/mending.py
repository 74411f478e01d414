"""Putting lapses right: by translating again with hints in the source, or else word for word.

A hint for a rare word is its translation, which the model copies and fits the sentence to. A hint for a
name is another name, which is easy to copy.
"""

from collections.abc import Sequence
from dataclasses import replace

import regex

from dragoman.engines.request import Search
from dragoman.text.capitals import upper
from dragoman.text.inflection.articles import gender_shown, other_articles, suits_ending
from dragoman.text.locales import base_language
from dragoman.text.rewriting import Edit, Rewrite, Span, blanked, overlap
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks import whole_words
from dragoman.translation.guards.lexical.lapse import Lapse
from dragoman.translation.guards.lexical.names import lost_names
from dragoman.translation.guards.lexical.rare_words import forgotten_words, has_form_of
from dragoman.translation.guards.masking import MADE_UP_NAMES

# Words. A lone one has nothing to agree with, and a long sentence gains too little for the time.
_WORTH_A_HINT = range(2, 17)
_WORD = regex.compile(r"\w+")


def lapses(candidate: Candidate, bare: BareTranslator, forbidden: Sequence[str]) -> list[Lapse]:
    if _has_only_common_words(candidate, bare) or not (dictionary := bare.dictionary):
        return []
    names = list(lost_names(candidate, dictionary, bare.direction.source))
    return names + [
        lapse
        for lapse in forgotten_words(candidate, dictionary, bare)
        if not any(name.written and lapse.written and overlap(name.written, lapse.written) for name in names)
        and not any(any(whole_words(term, lapse.right)) for term in forbidden)
    ]


def is_worth_hints(candidate: Candidate, found: list[Lapse]) -> bool:
    is_short = len(_WORD.findall(candidate.view.shown.text)) in _WORTH_A_HINT
    return any(not lapse.written if lapse.is_name else is_short for lapse in found)


def with_hints(
    failures: Sequence[tuple[Candidate, list[Lapse]]], bare: BareTranslator, search: Search
) -> list[Draft | None]:
    """For each candidate a new draft, or None where the model did not take the hints."""
    shown = [candidate.view.shown.text for candidate, _ in failures]
    hints = [_hints(text, found) for text, (_, found) in zip(shown, failures, strict=True)]
    sources = [
        Rewrite(text, (Edit(*lapse.source, hint) for lapse, hint in own.items())).text
        for text, own in zip(shown, hints, strict=True)
    ]
    fitting = [number for number, source in enumerate(sources) if bare.fits(source)]
    found = bare.translate([sources[number] for number in fitting], replace(search, n_best=1))
    texts = {
        number: text
        for number, (draft, *_) in zip(fitting, found, strict=True)
        if (text := _taken(draft, hints[number], bare))
    }
    drafts = bare.as_drafts([(shown[number], text) for number, text in texts.items()], search)
    return list(map(dict(zip(texts, drafts, strict=True)).get, range(len(failures))))


def replace_words(candidate: Candidate, found: list[Lapse], bare: BareTranslator) -> None:
    text = candidate.draft.text
    wrong = [lapse.written for lapse in found if lapse.written]
    if wrong and not _WORD.search(blanked(text, wrong, " ")):
        candidate.faults.clear()  # They were those of words that are now all gone.
    candidate.mend(_word_for_word(text, found, bare))


def _word_for_word(text: str, found: Sequence[Lapse], bare: BareTranslator) -> list[Edit]:
    """Each right word in the place of the wrong one, after an article that fits it."""
    edits: list[Edit] = []
    for lapse in sorted(found, key=lambda lapse: lapse.written or (0, 0)):
        if not lapse.written:
            continue
        (start, end), right = lapse.written, lapse.right
        if text[start].isupper() and right.islower() and not _WORD.search(text, 0, start):
            right = upper(right[0], bare.direction.target) + right[1:]
        article = _article(text, start, lapse, bare)
        if article and not any(overlap(article[:2], edit[:2]) for edit in edits):
            edits.append(article)
        edits.append(Edit(start, end, right))
    return edits


def _has_only_common_words(candidate: Candidate, bare: BareTranslator) -> bool:
    """None a name, and none copied. The lexicon then has nothing to say, and need not be read."""
    sources, targets = (_WORD.findall(text) for text in (candidate.view.shown.text, candidate.draft.text))
    return (
        not any(word[0].isupper() for word in sources[1:])
        and {word.lower() for word in sources}.isdisjoint(map(str.lower, targets))
        and all(len(bare.model.source.cut(word)) == 1 for word in sources)
        and all(len(bare.model.target.cut(word)) == 1 for word in targets)
    )


def _hints(shown: str, found: list[Lapse]) -> dict[Lapse, str]:
    unused = (name for name in MADE_UP_NAMES if name not in shown)
    return {lapse: next(unused, lapse.right) if lapse.is_name else lapse.right for lapse in found}


def _taken(draft: Draft, hints: dict[Lapse, str], bare: BareTranslator) -> str | None:
    """The draft's text with the real names in it, if every hint came through."""
    assert bare.dictionary
    names = []
    for lapse, hint in hints.items():
        if lapse.is_name:
            places: list[Span] = list(whole_words(hint, draft.text))
            if len(places) != 1:
                return None
            names.append(lapse._replace(written=places[0]))
        elif not has_form_of(hint, draft.text, bare.dictionary.target):
            return None
    text = Rewrite(draft.text, _word_for_word(draft.text, names, bare)).text
    return text if draft.hypothesis.complete else None


def _article(text: str, start: int, lapse: Lapse, bare: BareTranslator) -> Edit | None:
    """The one that is there stays, unless the word's first sound or its gender speaks against it."""
    assert bare.dictionary
    noun, language = lapse.right.split()[0], base_language(bare.direction.target)
    gender = 0 if lapse.is_name else bare.dictionary.genders.get(noun)

    def fit(edit: Edit) -> int:
        if gender is None:
            return suits_ending(edit.text, noun, language)
        return gender * gender_shown(edit.text, language)

    choices = list(other_articles(text[:start] + lapse.right, start, language))
    if any(edit.text == text[edit.start : edit.end] and fit(edit) >= 0 for edit in choices):
        return None
    return max(choices, key=fit, default=None)
