"""Translating sentences so that what must be kept is kept: verify, and step in only on a failure.

The steps, each taken for all the sentences that still fail, in one batch:
1. The natural text, and the rest of the beam if the best hypothesis fails.
2. A stand-in for each piece that was lost, and a glossary term's target written into the source.
3. A stand-in for every piece, then stand-ins of another sort.
4. The sentence in two clauses.
5. The lost pieces put in by the word alignment, with a warning.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from dragoman.engines.engine import DEFAULT_BEAM, Search
from dragoman.text.clauses import clause_boundary
from dragoman.text.rewriting import trimmed
from dragoman.translation.bare import BareTranslator
from dragoman.translation.checks import UNFINISHED, UNKNOWN, Candidate, check
from dragoman.translation.restoring import needs_links, restore
from dragoman.translation.sentence import FOREIGN, TERM, Fault, Rendering, Sentence, as_it_is, joined, ranked
from dragoman.translation.views import View, Viewer

UNREADABLE = Fault("unreadable", "The model cannot read this script, so the text was left as it is.")
NO_OUTPUT = Fault("length", "The model gave no translation, so the text was left as it is.")
_SHORTEST_SENTENCE = 4  # Letters. Fewer, in a strange script, are a symbol such as Ω.
_MOST_HALVINGS = 3


@dataclass
class _Case:
    """A sentence and its candidates so far, the soundest first."""

    sentence: Sentence
    candidates: list[Candidate] = field(default_factory=list)
    tried: set[tuple[str, int]] = field(default_factory=set)

    @property
    def best(self) -> Candidate:
        return self.candidates[0]


class Guards:
    """With `raw`, the pieces that a sentence brings are kept and nothing else is checked."""

    def __init__(self, bare: BareTranslator, viewer: Viewer, search: Search, align: bool, raw: bool) -> None:
        self._bare, self._viewer, self._search, self._raw = bare, viewer, search, raw
        self._align = align and bare.model.heads is not None

    def translate(self, sentences: Sequence[Sentence], halvings: int = 0) -> list[list[Rendering]]:
        """The best renderings of each sentence. One that recurs is translated once."""
        cases = [_Case(sentence) for sentence in dict.fromkeys(sentences) if self._needs_model(sentence)]
        self._try(cases, lambda case: self._viewer.view(case.sentence), self._search.beam)
        for step in (self._mask_the_lost, self._mask_all, self._mask_by_name):
            failing = [case for case in cases if case.best.badness]
            self._try(failing, step, max(self._search.beam, DEFAULT_BEAM))
        results = self._finish(cases)
        if halvings < _MOST_HALVINGS and not self._raw:
            self._try_in_halves(results, halvings)
        return [results.get(sentence) or [_untranslated(sentence)] for sentence in sentences]

    def _needs_model(self, sentence: Sentence) -> bool:
        return sentence.has_words or (self._raw and not sentence.pieces)

    def _try(self, cases: list[_Case], show: Callable[[_Case], View], beam: int) -> None:
        views = [(case, show(case)) for case in cases]
        views = [(case, view) for case, view in views if self._is_worth_trying(case, view, beam)]
        if not views:
            return
        is_checked = not self._raw or any(view.slots for _, view in views)
        search = replace(self._search, beam=beam, n_best=beam if is_checked else self._search.n_best)
        found = self._bare.translate([view.shown.text for _, view in views], search, self._align)
        for (case, view), drafts in zip(views, found, strict=True):
            case.tried.add((view.shown.text, beam))
            for draft in drafts:
                case.candidates.append(check(view, draft, self._bare.model.target.unknown, self._raw))
                if sum(not one.badness for one in case.candidates) == self._search.n_best:
                    break
            case.candidates.sort(key=lambda candidate: candidate.badness)

    def _is_worth_trying(self, case: _Case, view: View, beam: int) -> bool:
        text = view.shown.text
        return not case.tried or ((text, beam) not in case.tried and self._bare.fits(text))

    def _mask_the_lost(self, case: _Case) -> View:
        lost = {number for slot in case.best.lost for number in slot.numbers}
        pieces, model = case.sentence.pieces, self._bare.model
        terms = {
            number
            for number in lost
            if pieces[number].kind == TERM
            and all(side.can_spell(pieces[number].text) for side in (model.source, model.target))
        }
        return self._viewer.view(case.sentence, lost - terms, terms)

    def _mask_all(self, case: _Case, by_name: bool = False) -> View:
        return self._viewer.view(case.sentence, range(len(case.sentence.pieces)), by_name=by_name)

    def _mask_by_name(self, case: _Case) -> View:
        return self._mask_all(case, by_name=True)

    def _finish(self, cases: list[_Case]) -> dict[Sentence, list[Rendering]]:
        chosen = [one for case in cases for one in case.candidates[: self._search.n_best]]
        unlinked = [one for one in chosen if needs_links(one)]
        for one, draft in zip(unlinked, self._bare.attended([one.draft for one in unlinked]), strict=True):
            one.draft = draft
        results: dict[Sentence, list[Rendering]] = {}
        for one in chosen:
            rendering = restore(one, self._bare.links(one.draft), self._bare.direction.target)
            if self._raw and not one.draft.hypothesis.complete:
                rendering = replace(rendering, faults=(*rendering.faults, UNFINISHED))
            if not rendering.text.strip() and not self._raw:
                rendering = replace(as_it_is(one.view.sentence), faults=(NO_OUTPUT,))
            results.setdefault(one.view.sentence, []).append(rendering)
        return results

    def _try_in_halves(self, results: dict[Sentence, list[Rendering]], halvings: int) -> None:
        """Clauses read less well than a whole sentence, so they must be sounder to take its place."""
        cuts = {}
        for sentence, (best, *_) in results.items():
            if _seriousness(best) and (cut := clause_boundary(sentence.text, sentence.may_cut)):
                text = sentence.text
                cuts[sentence] = [trimmed(text, 0, cut), trimmed(text, cut, len(text))]
        halves = [sentence.part(*span) for sentence, spans in cuts.items() for span in spans]
        translated = iter(self.translate(halves, halvings + 1) if halves else ())
        for sentence, spans in cuts.items():
            choices = [next(translated), next(translated)]
            whole = [joined(sentence.text, spans, parts)[0] for parts in ranked(choices)]
            if _seriousness(whole[0]) < _seriousness(results[sentence][0]):
                results[sentence] = whole


def _seriousness(rendering: Rendering) -> int:
    return sum(1 if fault.kind == "placement" else 3 for fault in rendering.faults if fault != UNKNOWN)


def _untranslated(sentence: Sentence) -> Rendering:
    strange = sum(sum(map(str.isalpha, piece.text)) for piece in sentence.pieces if piece.kind == FOREIGN)
    return replace(as_it_is(sentence), faults=(UNREADABLE,) * (strange >= _SHORTEST_SENTENCE))
