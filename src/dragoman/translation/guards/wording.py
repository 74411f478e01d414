"""Checking a hypothesis's words against its source's: negations, acronyms, and short labels."""

import re
from collections.abc import Iterator, Sequence

from dragoman.alignment.links import Span
from dragoman.models.config import Direction
from dragoman.text.capitals import upper
from dragoman.text.locales import base_language
from dragoman.text.negation import negation_change
from dragoman.text.rewriting import Edit, overlap
from dragoman.text.subwords import locate
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.sentence import Fault

NEGATION_LOST = Fault("negation", "The source has a negation that the translation seems to lack.")
NEGATION_ADDED = Fault("negation", "The translation has a negation that its source seems to lack.")
DOUBLED = Fault("repetition", "The translation says a word twice.")

_WORD = re.compile(r"[^\W\d_]+")
_ACRONYM = re.compile(r"\b[A-ZÀ-Þ]{3,6}\b")
_QUOTE = re.compile('["“”„«»]')
_ONE_WORD = re.compile(r"[A-Za-zÀ-ɏ]+[.!?]?")
_TWICE = re.compile(r"(\w+) \1(?=[ .!?]*$)", re.IGNORECASE)
_ADDED_STOP = re.compile(r"(?<=[^\s.])(?<!\.\w) ?[.!]$")  # But not that of U.S. or p.m.
_LONGEST_LABEL = 3  # Words.
_SURE = -1.0  # The log-probability of an acronym that the model has learnt, such as OMC for WTO, is higher.


def changed_negation(candidate: Candidate, direction: Direction) -> Fault | None:
    if any(fault.kind in ("length", "repetition", "untranslated") for fault in candidate.faults):
        return None  # That says more already.
    source, text = candidate.view.shown.text, candidate.draft.text
    change = negation_change(source, text, (direction.source, direction.target))
    return {-1: NEGATION_LOST, 1: NEGATION_ADDED}.get(change)


def doubled_word(candidate: Candidate, direction: Direction) -> Fault | None:
    """For a single word. Short ones are rightly doubled: "peu à peu"."""
    if not _may_be_doubled(candidate.view.shown.text, direction.target):
        return None
    words = [word for word in candidate.draft.text.lower().rstrip(".!?").split() if len(word) > 4]
    return DOUBLED if len(set(words)) < len(words) else None


def as_label(source: str, text: str, language: str | None) -> Iterator[Edit]:
    """Models learn from sentences, and make one of a heading or a button: these edits undo that."""
    is_short = len(_WORD.findall(source)) <= _LONGEST_LABEL
    stop = _ADDED_STOP.search(text)
    if source[-1:].isalnum() and stop and (is_short or stop[0].endswith(".")):
        yield Edit(*stop.span(), "")
    if _may_be_doubled(source, language) and (twice := _TWICE.match(text)):
        yield Edit(twice.end(1), twice.end(), "")
    word, written = _WORD.match(source), _WORD.match(text)
    is_capital = word and word[0].istitle() and len(word[0]) > 1
    needs_capital = is_capital and (is_short or source.endswith((".", "?", "!")))
    if needs_capital and written and written[0].islower() and written[0] not in _WORD.findall(source):
        yield Edit(0, 1, upper(text[0], language))


def _may_be_doubled(source: str, target: str | None) -> bool:
    """By mistake, that is. Many languages double a word on purpose, and a Chinese sentence is one run."""
    return bool(_ONE_WORD.fullmatch(source)) and base_language(target) in ("de", "en", "es", "fr", "nl", "pt")


def edge_quotes(source: str, text: str) -> Iterator[Edit]:
    """Puts back a quotation mark that opens or ends the source, if it is the only one that is lost."""
    wanted, written = (len(_QUOTE.findall(one)) for one in (source, text))
    if wanted - written != 1 or not text:
        return
    if _QUOTE.match(source) and not _QUOTE.match(text):
        yield Edit(0, 0, source[0])
    elif _QUOTE.match(source[-1]) and not _QUOTE.search(text[-3:]):
        yield Edit(len(text), len(text), source[-1])


def changed_acronym(candidate: Candidate) -> tuple[str, Span] | None:
    """An acronym of the source that is missing, and where one stands that the source lacks."""
    source, text = candidate.view.shown.text, candidate.draft.text
    # The same letters in another order are a translation: NATO, OTAN.
    wanted = {"".join(sorted(one)): one for one in _ACRONYM.findall(source)}
    written = {"".join(sorted(one[0])): one for one in _ACRONYM.finditer(text)}
    missing = [one for letters, one in wanted.items() if letters not in written and one not in text]
    new = [one.span() for letters, one in written.items() if letters not in wanted and one[0] not in source]
    place = next(filter(candidate.is_free, new), None)
    return (missing[0], place) if missing and place else None


def acronym_faults(candidate: Candidate, better: Sequence[Candidate], bare: BareTranslator) -> list[Fault]:
    """An acronym may well change, as WTO does into OMC, but only if the model is sure of it.

    Of the hypotheses in a beam that change it, the best speaks for the rest.
    """
    if not (change := changed_acronym(candidate)):
        return []
    changes = ((one.draft, changed_acronym(one)) for one in (*better, candidate))
    draft, place = next((draft, found[1]) for draft, found in changes if found and found[0] == change[0])
    pieces = locate(bare.model.target.pieces_of(draft.hypothesis.ids), draft.text)
    scores = zip(draft.hypothesis.log_probabilities, pieces, strict=False)
    if sum(score for score, at in scores if overlap(at, place)) >= _SURE:
        return []
    return [Fault("name", f"“{change[0]}” has become “{candidate.draft.text[slice(*change[1])]}”. Check it.")]
