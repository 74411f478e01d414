"""Translating sentences so that their placeables are kept: verify, and step in only on a failure.

The steps, each taken for all the sentences that still fail, in one batch:
0. A sentence that the model would only spoil is kept from it (screening.py).
1. The natural text, and the rest of the beam if the best hypothesis fails.
2. A stand-in for each placeable that was lost. A lost glossary term gets the form that fits (agreement.py).
   It is also written into the source as it is to come out, which gives it its gender, and the model says
   which of the two results is likelier. A forbidden word is searched around (forbidden.py).
   Letters that leak from the source's script are barred (scripts.py).
   A time such as 9 h that came out as 9: is shown as 9:00 (clock.py).
3. A stand-in for every placeable, then stand-ins of another sort.
4. The sentence in two clauses.
5. The lost placeables put in by the word alignment, with a warning.

If the model has a lexicon, rare words and names are put right after step 3 (lexical/).
Without `Options.repair`, that and steps 2 to 4 are left out.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from dragoman.engines.request import USUAL_BEAM, Phrase, Search
from dragoman.text.clauses import clause_boundary
from dragoman.text.rewriting import trimmed
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.guards.agreement import fit_articles, refit_forms, with_fitting_forms, with_terms
from dragoman.translation.guards.assessing import assessed
from dragoman.translation.guards.begun import as_typed, forced_tokens
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks import CUT_OFF, UNFINISHED, UNKNOWN, check
from dragoman.translation.guards.clock import GARBLED_TIME, with_colons
from dragoman.translation.guards.endings import faults_of_ending, has_doubtful_ending
from dragoman.translation.guards.forbidden import detours, forbidden_faults, forbidden_word
from dragoman.translation.guards.lexical.mending import is_worth_hints, lapses, replace_words, with_hints
from dragoman.translation.guards.masking import Masker, View
from dragoman.translation.guards.omitting import may_lack_words, omission_faults
from dragoman.translation.guards.restoring import needs_links, restore
from dragoman.translation.guards.screening import screened
from dragoman.translation.guards.scripts import LEAK, leaking_tokens
from dragoman.translation.guards.styling import has_house_style, styled
from dragoman.translation.guards.wording import acronym_faults
from dragoman.translation.options import Options
from dragoman.translation.sentence import (
    TERM,
    Fault,
    Rendering,
    Sentence,
    as_clause,
    as_it_is,
    from_clauses,
    ranked,
)

NO_OUTPUT = Fault("length", "The model gave no translation, so the text was left as it is.")
_VERY_LONG = 240  # Characters.
_MOST_HALVINGS = 3  # Up to eight parts, by when little of a sentence's context is left.

_Results = dict[Sentence, list[Rendering]]


@dataclass
class _Case:
    """A sentence and its candidates so far, the soundest first."""

    sentence: Sentence
    """As it came. A repair may give its terms other forms, and then `inflected` has those."""
    inflected: Sentence
    forbidden: Sequence[str] = ()
    candidates: list[Candidate] = field(default_factory=list)
    tried: set[tuple[str, int]] = field(default_factory=set)
    """Each text that the model was shown, with the beam."""
    lost: set[int] = field(default_factory=set)
    """The numbers of the placeables that the first step lost."""

    @property
    def best(self) -> Candidate:
        return self.candidates[0]


class Guards:
    """With `raw`, the placeables that a sentence brings are kept and nothing else is checked."""

    def __init__(
        self,
        bare: BareTranslator,
        masker: Masker,
        search: Search,
        options: Options,
        forbidden_in: Callable[[str], Sequence[str]] | None = None,
    ) -> None:
        self._forbidden_in = forbidden_in or (lambda source: ())
        self._bare, self._masker, self._search = bare, masker, search
        self._raw, self._repairs = options.raw, options.repair
        self._assesses = options.confidence
        self._align = options.align and bare.model.heads is not None

    def translate(self, sentences: Sequence[Sentence], halvings: int = 0) -> list[list[Rendering]]:
        """The best renderings of each sentence. One that recurs is translated once."""
        settled = {sentence: self._without_model(sentence) for sentence in dict.fromkeys(sentences)}
        cases = [
            _Case(one, one, self._forbidden_in(one.text))
            for one, rendering in settled.items()
            if rendering is None
        ]
        self._try(cases, lambda case: self._masker.view(case.sentence), self._search.beam)
        if self._repairs:
            self._repair([case for case in cases if case.best.badness and not _is_too_long(case)])
        if self._repairs and not self._raw and self._bare.model.read_lexicon:
            self._consult_lexicon(cases)
        results = self._finish(cases)
        if self._repairs and not self._raw and halvings < _MOST_HALVINGS:
            results |= self._better_in_halves(results, halvings)
        results |= {sentence: [rendering] for sentence, rendering in settled.items() if rendering}
        return [results[sentence] for sentence in sentences]

    def _without_model(self, sentence: Sentence) -> Rendering | None:
        if sentence.begun and sentence.begun.is_finished:
            return Rendering(sentence.begun.text, (None,) * len(sentence.placeables))
        if not self._raw:
            return screened(sentence, self._bare)
        return as_it_is(sentence) if sentence.placeables and not sentence.has_words else None

    def _repair(self, cases: list[_Case]) -> None:
        beam = max(self._search.beam, USUAL_BEAM)  # Few sentences come here, so a wider beam costs little.
        mistimed = [case for case in cases if GARBLED_TIME in case.best.faults]
        self._try(mistimed, lambda case: with_colons(case.best.view), beam)
        cases = [case for case in cases if case.best.badness]
        for case in cases:
            case.lost = {number for slot in case.best.lost for number in slot.numbers}
        for case, sentence in zip(
            cases, with_fitting_forms([one.best for one in cases], self._bare), strict=True
        ):
            case.inflected = sentence
        self._try(cases, lambda case: self._masker.view(case.inflected, case.lost), beam)
        lacking_terms = [case for case in cases if self._lost_terms(case)]
        self._try(lacking_terms, self._with_terms_spelt_out, beam)
        for case in cases:
            self._avoid_forbidden(case)
        self._stop_leaks(
            [case for case in cases if LEAK in case.best.faults and not case.sentence.begun], beam
        )
        for second_try in (False, True):
            failing = [case for case in cases if case.best.badness]
            self._try(failing, partial(self._all_masked, second_try=second_try), beam)
        self._put_likeliest_first(lacking_terms)
        for case in cases:
            self._fit_articles(case)

    def _consult_lexicon(self, cases: list[_Case]) -> None:
        failures = [
            (case, one, found)
            for case in cases
            for one in case.candidates[: self._search.n_best]
            if (found := lapses(one, self._bare, case.forbidden))
        ]
        # A second search would lose the user's beginning, and the forms that the terms were given.
        hinted = [
            (case, one, found)
            for case, one, found in failures
            if one is case.best and is_worth_hints(one, found)
            if not case.sentence.begun and not self._lost_terms(case)
        ]
        drafts = with_hints([failure[1:] for failure in hinted], self._bare, self._search)
        for _, one, found in failures:
            replace_words(one, found, self._bare)
        for (case, one, _), draft in zip(hinted, drafts, strict=True):
            if draft and (again := next(self._checked(case, one.view, [draft]))).badness <= one.badness:
                replace_words(again, lapses(again, self._bare, case.forbidden), self._bare)
                case.candidates[0] = again

    def _fit_articles(self, case: _Case) -> None:
        """After a new article the model writes the rest again, since that may have to agree with it."""
        best, terms = case.best, {n for n in case.lost if case.sentence.placeables[n].kind == TERM}
        if case.sentence.begun or not terms:
            return
        refit_forms(best, terms, self._masker.view(case.sentence).shown.text, self._bare)
        if (end := fit_articles(best, terms, self._bare)) is None:
            return
        beginning = self._bare.model.target.encode(best.draft.text[:end])
        (drafts,) = self._bare.translate([best.draft.source], self._search, [beginning])
        again = next(self._checked(case, best.view, drafts))
        if not again.badness:
            again.fillings |= {slot: form for slot, form in best.fillings.items() if slot.numbers[0] in terms}
            case.candidates[0] = again

    def _avoid_forbidden(self, case: _Case) -> None:
        """One word in each round, for as long as that helps."""
        while (word := forbidden_word(best := case.best, case.forbidden)) and not case.sentence.begun:
            drafts = detours(best.draft, word, self._bare, replace(self._search, n_best=1))
            case.candidates += self._checked(case, best.view, drafts)
            case.candidates.sort(key=lambda candidate: candidate.badness)
            if case.best is best:
                return

    def _stop_leaks(self, cases: list[_Case], beam: int) -> None:
        if not cases:
            return
        for case in cases:
            case.tried.discard((case.best.view.shown.text, beam))
        barred = leaking_tokens(self._bare.model.target, self._bare.direction)
        self._try(cases, lambda case: case.best.view, beam, [[token] for token in barred])

    def _try(
        self, cases: list[_Case], show: Callable[[_Case], View], beam: int, barred: Sequence[Phrase] = ()
    ) -> None:
        """One search for all the cases. The whole beam comes back, in case its best hypothesis fails."""
        views = [(case, show(case)) for case in cases]
        views = [(case, view) for case, view in views if self._is_worth_trying(case, view, beam)]
        if not views:
            return
        is_checked = not self._raw or any(view.slots for _, view in views)
        n_best = beam if is_checked else self._search.n_best
        search = replace(self._search, beam=beam, n_best=n_best)
        beginnings = forced_tokens([view for _, view in views], self._bare)
        texts = [view.shown.text for _, view in views]
        found = self._bare.translate(texts, search, beginnings, barred)
        for (case, view), drafts in zip(views, found, strict=True):
            case.tried.add((view.shown.text, beam))
            case.candidates += self._checked(case, view, drafts)
            case.candidates.sort(key=lambda candidate: candidate.badness)

    def _checked(self, case: _Case, view: View, drafts: list[Draft]) -> Iterator[Candidate]:
        """Goes down the beam until enough hypotheses have passed."""
        passed, earlier = 0, list[Candidate]()
        for draft in drafts:
            candidate = check(view, draft, self._bare, self._raw)
            candidate.faults += forbidden_faults(candidate, case.forbidden)
            if not self._raw:
                candidate.faults += self._faults_by_attention(candidate)
                candidate.faults += acronym_faults(candidate, earlier, self._bare)
            yield candidate
            earlier.append(candidate)
            passed += not candidate.badness
            if passed == self._search.n_best:
                return

    def _faults_by_attention(self, one: Candidate) -> list[Fault]:
        if self._bare.model.heads is None:
            return []
        faults = faults_of_ending(one, self._bare.links(one.draft)) if has_doubtful_ending(one) else []
        if not faults and may_lack_words(one, self._bare.direction):
            return omission_faults(one, self._bare)
        return faults

    def _is_worth_trying(self, case: _Case, view: View, beam: int) -> bool:
        text = view.shown.text
        return not case.tried or ((text, beam) not in case.tried and self._bare.fits(text))

    def _lost_terms(self, case: _Case) -> set[int]:
        """Those that the model could copy."""
        model, placeables = self._bare.model, case.inflected.placeables
        terms = {n: placeables[n].text for n in case.lost if placeables[n].kind == TERM}
        return {n for n in terms if model.source.can_spell(terms[n]) and model.target.can_spell(terms[n])}

    def _with_terms_spelt_out(self, case: _Case) -> View:
        terms = self._lost_terms(case)
        return self._masker.view(case.inflected, case.lost - terms, terms)

    def _put_likeliest_first(self, cases: list[_Case]) -> None:
        """Scores under different stand-ins cannot be compared, so all are scored on the natural source."""
        passed = [(case, [one for one in case.candidates if not one.badness]) for case in cases]
        rivals = [(case, sound) for case, sound in passed if len(sound) > 1]
        pairs = [
            (self._masker.view(case.sentence).shown.text, with_terms(one))
            for case, sound in rivals
            for one in sound
        ]
        scores = iter(self._bare.likelihoods(pairs))
        for case, sound in rivals:
            scored = [(next(scores), one) for one in sound]
            scored.sort(key=lambda pair: pair[0], reverse=True)
            case.candidates[: len(sound)] = [one for _, one in scored]

    def _all_masked(self, case: _Case, second_try: bool) -> View:
        return self._masker.view(case.inflected, range(len(case.sentence.placeables)), second_try=second_try)

    def _finish(self, cases: list[_Case]) -> _Results:
        results = {}
        for case in cases:
            finished = [
                (one.view, as_typed(self._restored(one), one))
                for one in case.candidates[: self._search.n_best]
            ]
            first_views = {rendering.text: view for view, rendering in reversed(finished)}
            # Two steps may well come to the same text.
            results[case.sentence] = [one for view, one in finished if first_views[one.text] is view]
            if self._assesses:
                results[case.sentence][0] = assessed(case.best, results[case.sentence][0], self._bare)
        return results

    def _restored(self, candidate: Candidate) -> Rendering:
        links = self._bare.links(candidate.draft) if self._align or needs_links(candidate) else []
        rendering = restore(candidate, links, self._bare.direction.target)
        if self._raw and not candidate.draft.hypothesis.complete:
            return replace(rendering, faults=(*rendering.faults, UNFINISHED))
        if not self._raw and not rendering.text.strip():
            return replace(as_it_is(candidate.view.sentence), faults=(NO_OUTPUT,))
        if self._raw:
            return rendering
        return styled(rendering, self._bare.direction.target, has_house_style(self._bare.model))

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
    """A doubtful place is less bad than lost words. Halving cannot teach a model a letter or a name."""
    faults = (fault for fault in rendering.faults if fault != UNKNOWN and fault.kind != "name")
    return sum(1 if fault.kind == "placement" else 3 for fault in faults)
