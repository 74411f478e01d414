"""Making a glossary's term fit its sentence: the model chooses the term's form, and its article.

A model finds a rare word unlikely in any form, so a choice is scored with that form written into the source.
Copying it then costs the same for all forms, and what is left is how well it agrees with its neighbours.
"""

from collections.abc import Sequence
from dataclasses import replace

from dragoman.alignment.links import Span
from dragoman.text.inflection.articles import other_articles, suits_ending
from dragoman.text.inflection.endings import ending_after
from dragoman.text.locales import base_language
from dragoman.text.rewriting import Edit, Rewrite
from dragoman.translation.bare import BareTranslator
from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.masking import Slot
from dragoman.translation.guards.placing import place_lost
from dragoman.translation.sentence import TERM, Sentence

# Log-probabilities.
_FOR_FIRST_FORM = 2.0
_FOR_SAME_ENDING = 3.0  # For each last letter shared with the model's own word, up to three: "fixez".
_FOR_ITS_PERSON = 4.0
_FOR_SAME_ARTICLE = 1.0
_FOR_USUAL_GENDER = 1.0


def with_fitting_forms(natural: Sequence[Candidate], bare: BareTranslator) -> list[Sentence]:
    """The candidates' sentences. Each lost term has the form that best replaces the model's own word."""
    sentences = []
    for candidate in natural:
        sentence, open_slots = candidate.view.sentence, _open_slots(candidate)
        placeables = list(sentence.placeables)
        if open_slots:
            places = place_lost(candidate, candidate.source_links(bare.links(candidate.draft)))[0]
            for slot in open_slots:
                form = _best_form(candidate, slot, places[slot], bare)
                term = placeables[slot.numbers[0]]
                others = tuple(one for one in (term.text, *term.choices) if one != form)
                placeables[slot.numbers[0]] = term._replace(text=form, also=(), choices=others)
        sentences.append(replace(sentence, placeables=tuple(placeables)))
    return sentences


def refit_forms(candidate: Candidate, terms: set[int], source: str, bare: BareTranslator) -> None:
    """Around a stand-in the model may build another sentence, which needs another form."""
    for slot in [slot for slot in candidate.found if slot.numbers[0] in terms]:
        term, place = candidate.view.placeables(slot)[0], candidate.found[slot]
        if not term.choices:
            continue
        forms = term.text, *term.choices
        totals = _likelihoods([(source, with_terms(candidate, [Edit(*place, form)])) for form in forms], bare)
        ending = ending_after(candidate.draft.text[: place[0]], base_language(bare.direction.target))
        totals = [
            total + _FOR_ITS_PERSON * form.endswith(ending) for total, form in zip(totals, forms, strict=True)
        ]
        totals[0] += _FOR_FIRST_FORM
        if (form := forms[totals.index(max(totals))]) != term.text and slot.masked:
            candidate.fillings[slot] = form
        elif form != term.text:
            candidate.mend([Edit(*place, form)])


def fit_articles(candidate: Candidate, terms: set[int], bare: BareTranslator) -> int | None:
    """For the terms with these numbers. Returns where the last whose article changed now ends."""
    changed = []
    for slot in sorted(
        (slot for slot in candidate.found if slot.numbers[0] in terms), key=lambda one: one.span
    ):
        edit, before = _best_article(candidate, slot, bare), candidate.draft.text
        candidate.mend([edit] if edit else [])
        changed += [slot] if candidate.draft.text != before else []
    return max((candidate.found[slot][1] for slot in changed), default=None)


def _best_article(candidate: Candidate, slot: Slot, bare: BareTranslator) -> Edit | None:
    (start, end), text = candidate.found[slot], candidate.draft.text
    term = candidate.view.placeables(slot)[0].text if slot.masked else text[start:end]
    language = base_language(bare.direction.target)
    edits = list(other_articles(text[:start] + term, start, language))
    if len(edits) < 2:
        return edits[0] if edits else None
    noun, source = term.split()[-1 if language == "de" else 0], _spelt_out(candidate)
    rarity = min(len(bare.model.target.cut(noun)), 3)  # The more pieces, the less the model knows of it.
    texts = [with_terms(candidate, [edit]) for edit in edits]
    totals = [
        likelihood
        + _FOR_SAME_ARTICLE * (text[edit.start : edit.end] == edit.text)
        + _FOR_USUAL_GENDER * rarity * suits_ending(edit.text, noun, language)
        for likelihood, edit in zip(_likelihoods([(source, one) for one in texts], bare), edits, strict=True)
    ]
    return edits[totals.index(max(totals))]


def with_terms(candidate: Candidate, edits: Sequence[Edit] = ()) -> str:
    """A hypothesis with its terms in place of their stand-ins."""
    edited = {edit[:2] for edit in edits}
    terms = (
        Edit(*at, candidate.fillings.get(slot, one.text))
        for slot, at in candidate.found.items()
        if slot.masked and at not in edited and (one := candidate.view.placeables(slot)[0]).kind == TERM
    )
    return Rewrite(candidate.draft.text, [*terms, *edits]).text


def _open_slots(candidate: Candidate) -> list[Slot]:
    return [slot for slot in candidate.lost if candidate.view.placeables(slot)[0].choices]


def _best_form(candidate: Candidate, slot: Slot, place: Span, bare: BareTranslator) -> str:
    term, shown, text = candidate.view.placeables(slot)[0], candidate.view.shown, candidate.draft.text
    forms, own = (term.text, *term.choices), text[slice(*place)]
    spaced = "{}" if own else " {} "
    texts = [" ".join(_replaced(text, place, spaced.format(form)).split()) for form in forms]
    sources = [_replaced(shown.text, shown.forward(slot.span), form) for form in forms]
    copied = _likelihoods(list(zip(sources, texts, strict=True)), bare)
    natural = _likelihoods([(shown.text, one) for one in texts], bare)
    totals = [
        a + b + _FOR_SAME_ENDING * sum(form[-n:] == own[-n:] for n in (1, 2, 3))
        for a, b, form in zip(copied, natural, forms, strict=True)
    ]
    totals[0] += _FOR_FIRST_FORM
    return forms[totals.index(max(totals))]


def _spelt_out(candidate: Candidate) -> str:
    sentence = candidate.view.sentence
    terms = (Edit(*one.span, one.text) for one in sentence.placeables if one.kind == TERM)
    return Rewrite(sentence.text, terms).text


def _replaced(text: str, span: Span, new: str) -> str:
    return text[: span[0]] + new + text[span[1] :]


def _likelihoods(pairs: list[tuple[str, str]], bare: BareTranslator) -> list[float]:
    return [float(row.sum()) for row in bare.scores([(a, bare.model.target.encode(b)) for a, b in pairs])]
