"""Teaching a model to address the reader as it is asked to, and checking that it does.

A tag before the source names the form of address that the target has (Sennrich et al. 2016).
"""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from dragoman.engines.choice import open_engine
from dragoman.models.model import Model
from dragoman.text.address import FORMALITIES, Formality, formality_of, has_forms
from dragoman.text.locales import base_language
from dragoman.training.data.mixture import Example
from dragoman.training.folder import Obedience
from dragoman.training.request import TrainingRequest
from dragoman.translator import Translator

_LEAST_LESSONS = 1000  # Examples of each form that a run must show, for a model to gain the control.
_LEAST_EVIDENCE = 10  # Sentences with a form, to choose a default by or to judge a model on.
_TRIED = 100
_LEAST_OBEDIENCE = 0.75


def controls(request: TrainingRequest, sample: Sequence[Example], seen: float) -> dict[str, Formality]:
    """The languages whose formality the run teaches, each with its usual form.

    That is formal, which offends less, unless the text is plainly informal.
    `sample` has directions for sections, and stands for the `seen` examples that the run will show.
    """
    known, found = request.initial.config.formality if request.initial else {}, {}
    targets = [base_language(one.target) for one in request.directions]
    for language in filter(has_forms, dict.fromkeys(targets)):
        uses = Counter(
            formality_of(one.target, language) for one in sample if targets[one.section] == language
        )
        usual: Formality = "informal" if uses["informal"] > 2 * uses["formal"] else "formal"
        is_taught = min(uses["formal"], uses["informal"]) * seen / len(sample) >= _LEAST_LESSONS
        if language in known:
            found[language] = usual if uses[usual] >= _LEAST_EVIDENCE else known[language]
        elif is_taught if request.settings.formality is None else request.settings.formality:
            found[language] = usual
    return found


def obedience(model: Model, request: TrainingRequest, examples: Sequence[Example]) -> dict[str, Obedience]:
    """For each language that was taught. `examples` have directions for sections.

    With too few sentences to judge by, a model is taken to obey if the initial one did.
    """
    known, found = request.initial.config.formality if request.initial else {}, {}
    for language in model.config.formality:
        counts = _counts(model, language, examples, request.threads)
        if min(total for _, total in counts.values()) < _LEAST_EVIDENCE:
            obeys = language in known
        else:
            obeys = all(right >= _LEAST_OBEDIENCE * total for right, total in counts.values())
        found[language] = Obedience(counts=counts, obeys=obeys)
    return found


def translated_like(translator: Translator, examples: Sequence[Example]) -> list[str]:
    """Greedily, and each in its reference's form if the model can be asked for that."""
    language, texts = translator.target_language, dict[Example, str]()
    forms = [formality_of(one.target, language) if translator.formality else None for one in examples]
    for form in dict.fromkeys(forms):
        own = [one for one, its in zip(examples, forms, strict=True) if its == form]
        texts |= dict(zip(own, _greedy(translator, [one.source for one in own], form), strict=True))
    return [texts[one] for one in examples]


def _greedy(translator: Translator, sources: list[str], form: Formality | None) -> list[str]:
    results = translator.translate_detailed(sources, beam=1, raw=True, confidence=False, formality=form)
    return [one.translation for one in results]


def _counts(
    model: Model, language: str, examples: Sequence[Example], threads: int
) -> dict[Formality, tuple[int, int]]:
    number, direction = next(
        one for one in enumerate(model.config.directions) if base_language(one[1].target) == language
    )
    addressing = (
        one.source for one in examples if one.section == number and formality_of(one.target, language)
    )
    sources, counts = list(islice(addressing, _TRIED)), {}
    translator = Translator(model, direction, open_engine(model, threads=threads))
    for asked in FORMALITIES:
        forms = Counter(formality_of(text, language) for text in _greedy(translator, sources, asked))
        counts[asked] = forms[asked], forms.total() - forms[None]
    return counts
