"""Translating sentences so that they are faithful. The model's own words stand unless a check fails.

Each step is one batch, for all the sentences that still fail:
1. A search. If the best hypothesis fails a check, the rest of the beam is tried.
2. A steered search, with the right wording required where the wrong one stood (steering.py). A placeable
   that left no trace is shown to the model as a stand-in. What this leaves gets one more try,
   unless it is only the lexicon's doubt of a word.
3. The sentence in two clauses.
4. A warning. Lost placeables are put in by the word alignment.

Without `Options.repair`, steps 2 and 3 are left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from dragoman.engines.request import USUAL_BEAM, Search
from dragoman.text.clauses import clause_boundary
from dragoman.text.rewriting import trimmed
from dragoman.translation.bare import Ask, BareTranslator, Draft
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks import CHECKS
from dragoman.translation.guards.checks.completeness import CUT_OFF, UNFINISHED
from dragoman.translation.guards.finishing import finished
from dragoman.translation.guards.locating import UNKNOWN, located
from dragoman.translation.guards.masking import Masker, View
from dragoman.translation.guards.passthrough import passed_through
from dragoman.translation.guards.rating import assessed
from dragoman.translation.guards.restoring import needs_links, restore
from dragoman.translation.guards.steering import fixes_for, steered
from dragoman.translation.guards.typed import as_typed, forced_tokens
from dragoman.translation.options import Options
from dragoman.translation.sentence import (
    Fault,
    Rendering,
    Sentence,
    as_clause,
    as_it_is,
    from_clauses,
    ranked,
)

NO_OUTPUT = Fault("length", "The model gave no translation, so the text was left as it is.")
_RETRIES = 2
_VERY_LONG = 240  # Characters.
_MOST_HALVINGS = 3  # Up to eight parts, by when little of a sentence's context is left.

_Results = dict[Sentence, list[Rendering]]


@dataclass
class _Case:
    """A sentence and its candidates so far, the soundest first."""

    sentence: Sentence
    candidates: list[Candidate] = field(default_factory=list)
    typed: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """For each text that the model is shown, the tokens of what the user has typed."""
    tried: set[tuple[Ask, int]] = field(default_factory=set)
    """Each request, with its beam."""

    @property
    def best(self) -> Candidate:
        return self.candidates[0]


class _Attempt(NamedTuple):
    case: _Case
    view: View
    ask: Ask | None = None
    """None for a search that only the view's sentence steers: by its matches, its context and its prefix."""


class Guards:
    """With `raw`, the placeables that a sentence brings are kept and nothing else is checked."""

    def __init__(self, bare: BareTranslator, masker: Masker, search: Search, options: Options) -> None:
        self._bare, self._masker, self._search = bare, masker, search
        self._raw, self._repairs, self._assesses = options.raw, options.repair, options.confidence
        self._align = options.align and bare.model.heads is not None

    def translate(self, sentences: Sequence[Sentence], halvings: int = 0) -> list[list[Rendering]]:
        """The best renderings of each sentence. One that recurs is translated once."""
        settled = {sentence: self._without_model(sentence) for sentence in dict.fromkeys(sentences)}
        cases = [_Case(sentence) for sentence, rendering in settled.items() if rendering is None]
        self._first_search([_Attempt(case, self._masker.view(case.sentence)) for case in cases])
        for number in range(_RETRIES * self._repairs):
            failing = [case for case in cases if case.best.badness > (number and case.best.suspicion)]
            failing = [case for case in failing if not _is_too_long(case)]
            attempts = [one for case in failing for one in self._retries(case, is_last=number > 0)]
            # Few sentences come to the last try, so a wider beam costs little there.
            self._search_again(attempts, max(self._search.beam, USUAL_BEAM if number else 2))
        results = {case.sentence: self._renderings(case) for case in cases}
        if self._repairs and not self._raw and halvings < _MOST_HALVINGS:
            results |= self._better_in_halves(results, halvings)
        results |= {sentence: [rendering] for sentence, rendering in settled.items() if rendering}
        return [results[sentence] for sentence in sentences]

    def _without_model(self, sentence: Sentence) -> Rendering | None:
        if sentence.begun and sentence.begun.is_finished:
            return Rendering(sentence.begun.text, (None,) * len(sentence.placeables))
        if not self._raw:
            return passed_through(sentence, self._bare)
        return as_it_is(sentence) if sentence.placeables and not sentence.has_words else None

    def _first_search(self, attempts: list[_Attempt]) -> None:
        is_checked = not self._raw or any(one.view.slots for one in attempts)
        self._run(attempts, replace(self._search, n_best=self._search.beam) if is_checked else self._search)

    def _retries(self, case: _Case, is_last: bool) -> Iterator[_Attempt]:
        """The likeliest to do well first, since of two sound results the first is taken."""
        best, sentence = case.best, case.sentence
        fixes = [] if self._raw else fixes_for(best)
        if ask := steered(best, fixes, len(case.typed.get(best.source, ()))):
            hints = (fix.shown for fix in fixes if fix.shown)
            view = best.view.with_edits(one for one in hints if self._bare.model.source.can_spell(one.text))
            case.typed[view.shown.text] = case.typed.get(best.source, ())
            yield _Attempt(case, view, replace(ask, source=view.shown.text, hook=None))
            if not is_last and len(fixes) >= len(best.faults) + len(best.lost) + len(best.strays):
                return
        if is_last:  # The memory or the sentence before may be what leads the model astray.
            sentence = replace(sentence, matches=(), before=None)
        lost = {number for slot in best.lost for number in slot.numbers}
        yield _Attempt(case, self._masker.view(sentence, lost))
        if is_last or any(slot.masked for slot in best.lost):
            for second_try in (False, True):
                yield _Attempt(case, self._masker.view(sentence, range(len(sentence.placeables)), second_try))

    def _search_again(self, attempts: list[_Attempt], beam: int) -> None:
        fitting = [one for one in attempts if self._bare.fits(one.view.shown.text)]
        self._run(fitting, replace(self._search, beam=beam, n_best=beam))

    def _run(self, attempts: list[_Attempt], search: Search) -> None:
        """One batch, of the searches that have not been tried."""
        new, asks = [], []
        for one, ask in zip(attempts, self._asks(attempts), strict=True):
            if (ask, search.beam) not in one.case.tried:
                one.case.tried.add((ask, search.beam))
                new.append(one)
                asks.append(ask)
        if any(one.view.sentence.matches for one in new):
            from dragoman.translation.memory.steering import drafts_with_matches

            matches = [one.view.as_shown(one.view.sentence.matches) for one in new]
            found = drafts_with_matches(self._bare, asks, matches, search, self._search.n_best)
        else:
            found = self._bare.translate(asks, search)
        for (case, view, _), drafts in zip(new, found, strict=True):
            self._consider(case, view, drafts)

    def _asks(self, attempts: list[_Attempt]) -> list[Ask]:
        begun = [
            one for one in attempts if one.case.sentence.begun and one.view.shown.text not in one.case.typed
        ]
        typed = forced_tokens([one.view for one in begun], self._bare)
        for (case, view, _), ids in zip(begun, typed, strict=True):
            case.typed[view.shown.text] = tuple(ids)
        return [
            ask or Ask(view.shown.text, view.sentence.before, case.typed.get(view.shown.text, ()))
            for case, view, ask in attempts
        ]

    def _consider(self, case: _Case, view: View, drafts: list[Draft]) -> None:
        """Goes down the beam until enough hypotheses have passed."""
        passed = 0
        for draft in drafts:
            case.candidates.append(one := located(view, draft, self._bare, spells=not self._raw))
            for check in () if self._raw else CHECKS:
                one.faults += check(one)
            if (passed := passed + (not one.badness)) == self._search.n_best:
                break
        case.candidates.sort(key=lambda candidate: candidate.badness)

    def _renderings(self, case: _Case) -> list[Rendering]:
        restored = [
            (one.view, as_typed(self._restored(one), one)) for one in case.candidates[: self._search.n_best]
        ]
        first_views = {rendering.text: view for view, rendering in reversed(restored)}
        # Two steps may well come to the same text.
        best, *others = (one for view, one in restored if first_views[one.text] is view)
        if case.best.draft.ask.hook:
            best = replace(best, matches=case.sentence.matches)
        return [assessed(case.best, best) if self._assesses else best, *others]

    def _restored(self, one: Candidate) -> Rendering:
        rendering = restore(
            one, one.links if self._align or needs_links(one) else [], self._bare.direction.target
        )
        if self._raw:
            return (
                rendering
                if one.draft.hypothesis.complete
                else replace(rendering, faults=(*rendering.faults, UNFINISHED))
            )
        if not rendering.text.strip():
            return replace(as_it_is(one.view.sentence), faults=(NO_OUTPUT,))
        return finished(one, rendering)

    def _better_in_halves(self, results: _Results, halvings: int) -> _Results:
        """Clauses read less well than a whole sentence, so they must be sounder to take its place."""
        cuts = {}
        for sentence, (best, *_) in results.items():
            if (
                _seriousness(best)
                and not sentence.begun
                and (cut := clause_boundary(sentence.text, sentence.may_cut))
            ):
                text = sentence.text
                cuts[sentence] = [trimmed(text, 0, cut), trimmed(text, cut, len(text))]
        halves = [sentence.part(*span) for sentence, spans in cuts.items() for span in spans]
        translated = iter(self.translate(halves, halvings + 1) if halves else ())
        better = {}
        for sentence, spans in cuts.items():
            choices = [[as_clause(sentence.part(*span), one) for one in next(translated)] for span in spans]
            whole = [from_clauses(sentence, spans, clauses) for clauses in ranked(choices)]
            if _seriousness(whole[0]) < _seriousness(results[sentence][0]):
                better[sentence] = whole
        return better


def _is_too_long(case: _Case) -> bool:
    """A model that broke off a long sentence would do so again with any stand-ins. Only halving helps."""
    sentence = case.sentence
    is_cut_off = len(sentence.text) > _VERY_LONG and CUT_OFF in case.best.faults and not sentence.begun
    return is_cut_off and bool(clause_boundary(sentence.text, sentence.may_cut))


def _seriousness(rendering: Rendering) -> int:
    """A doubtful place is less bad than lost words. Halving cannot teach a model a letter or a word."""
    faults = (
        fault
        for fault in rendering.faults
        if fault != UNKNOWN and fault.kind not in ("name", "word", "spelling")
    )
    return sum(1 if fault.kind == "placement" else 3 for fault in faults)
