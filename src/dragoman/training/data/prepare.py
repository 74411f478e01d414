"""From text to all that the loop needs: a vocabulary, token stores and a recipe."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from dragoman.errors import Advice, DragomanError
from dragoman.models.config import ModelConfig
from dragoman.models.folder import save_vocabularies
from dragoman.text.subwords import Vocabulary, normalize
from dragoman.training.data.examples import ExampleMaker, KeptExamples
from dragoman.training.data.mixture import Example, Section
from dragoman.training.data.reading import TextReader
from dragoman.training.data.selection import Selection, select
from dragoman.training.data.self_study import SelfStudy
from dragoman.training.data.store import SOURCE, TARGET, TokenStore, write_store
from dragoman.training.data.vocabulary import share_of_new_pieces, vocabularies_for
from dragoman.training.folder import RunPlan
from dragoman.training.formality import controls
from dragoman.training.recipe.choosing import RecipeChooser, starts_over
from dragoman.training.recipe.staging import Supply
from dragoman.training.request import TrainingRequest

log = logging.getLogger(__name__)

Vocabularies = tuple[Vocabulary, Vocabulary]

_SPARE = 2  # Prepare this many times the text that the time is expected to allow, as speed varies.
_LONGEST_VALIDATION_PAIR = 500  # Tokens.
_LONGEST_UNPAIRED = 120  # A small network loses its way in a longer sentence.
_ENCODED_AT_ONCE = 10_000
_INHERITED = {"language_tags", "decoder_start", "licence"}  # What an adapted model keeps of the initial one.
# The validation loss is taken ten times, each on this share of the run's tokens: a few per cent of its time.
_WATCHED_SHARE, _LEAST_WATCHED = 0.008, 30


def prepare(request: TrainingRequest, chooser: RecipeChooser, work: Path) -> RunPlan:
    initial = request.initial
    most_tokens = _SPARE * chooser.affordable_tokens(chooser.choose_preset(0), initial)
    text = TextReader(request, most_tokens, work / "text.tsv")
    chooser = replace(chooser, budget=chooser.budget.less(text.teacher_seconds))

    text_tokens = sum(origin.size.tokens for origin in text.origins)
    preset = None if initial else chooser.choose_preset(text_tokens, bool(request.unpaired))
    selection = select(request, text, chooser, preset, _SPARE)
    size = chooser.vocabulary_size(preset, text_tokens) if preset else 0
    maker = ExampleMaker(request, text, selection)
    sample, validation = maker.sample(chooser.vocabulary_sample_tokens(size)), maker.validation()
    study = SelfStudy(request, text, selection, validation, most_tokens)
    # These stand on both sides, so a quarter as many tokens make a third of their language's sample.
    unpaired_sample = list(study.examples(0, len(sample) * selection.tokens_per_pair / 4))
    kept = KeptExamples.of(validation, sample, maker.sections)
    distinct = min(selection.epoch_tokens, selection.tokens_seen) / selection.tokens_per_pair
    formality = controls(request, kept.sample, distinct)
    source, target = vocabularies = vocabularies_for(
        request, [*maker.sections, *study.sections()], sample + unpaired_sample, size, bool(formality)
    )
    save_vocabularies(source, target, work)

    new_share = share_of_new_pieces(initial, source, target, sample) if initial else 1
    adapting = initial is not None and not starts_over(initial.config.network, new_share)
    augmentation = chooser.augmentation(
        selection.pairs, selection.tokens_seen, selection.epoch_tokens, adapting
    )
    store = _training_store(work, maker.training(augmentation), vocabularies, request)
    sections = [*maker.sections, *study.sections()]
    unpaired = _encoded(
        study.examples(len(maker.sections)), vocabularies, _LONGEST_UNPAIRED, request.threads, []
    )
    has_unpaired = request.unpaired and write_store(work / "unpaired", unpaired)
    text.pairs.remove()
    kept.write(work)

    supply = _supply(store, sections, TokenStore.open(work / "unpaired") if has_unpaired else None)
    if initial and adapting:
        recipe = chooser.adaptation(initial.config.network, len(target), supply, new_share)
    else:
        shape = initial.config.network if initial else chooser.network(str(preset))
        recipe = chooser.from_scratch(shape, len(target), supply)
    if request.unpaired and not (has_unpaired and recipe.training.unpaired_from < 1):
        _warn_that_unpaired_text_is_unused(bool(has_unpaired))
        sections = maker.sections
    tokens_seen = chooser.tokens_seen(recipe, len(target), supply.epoch)
    wanted = {one.direction for one in sections if not one.related}
    watched = [one for one in validation if one.section in wanted]
    _write_validation_store(work, watched, vocabularies, tokens_seen, selection)

    config = ModelConfig(
        network=recipe.network,
        directions=request.directions,
        first_is_default=len(request.directions) > 1,
        formality=formality,
        max_source_tokens=initial.config.max_source_tokens if initial else _longest_familiar(store),
        **(initial.config.model_dump(include=_INHERITED) if initial else {}),
    )
    return RunPlan(
        model=config,
        training=recipe.training.model_copy(update=augmentation.settings()),
        preset=preset,
        pairs=selection.pairs,
        validation_pairs=len(validation),
        new_pieces=len({*source.pieces, *target.pieces} - request.initial_pieces()) if initial else 0,
        sections=tuple(sections),
    )


def _training_store(
    work: Path, examples: Iterable[Example], vocabularies: Vocabularies, request: TrainingRequest
) -> TokenStore:
    limit, too_long = request.settings.max_tokens, list[Example]()
    if not write_store(work / "train", _encoded(examples, vocabularies, limit, request.threads, too_long)):
        raise DragomanError(
            f"Every pair is over {limit} tokens long.", "Raise training.max_tokens, or split the text."
        )
    if too_long:
        log.info(
            "Left out %s pairs of more than %s tokens (training.max_tokens).", f"{len(too_long):,}", limit
        )
    return TokenStore.open(work / "train")


def _write_validation_store(
    work: Path, examples: list[Example], vocabularies: Vocabularies, tokens_seen: float, selection: Selection
) -> None:
    watched = max(_LEAST_WATCHED, round(_WATCHED_SHARE * tokens_seen / selection.tokens_per_pair))
    encoded = _encoded(examples, vocabularies, _LONGEST_VALIDATION_PAIR, 1, [])
    if not write_store(work / "valid", islice(encoded, watched)):
        raise DragomanError(
            f"Every validation pair is over {_LONGEST_VALIDATION_PAIR} tokens long.",
            Advice("Give shorter ones with {valid}."),
        )


def _encoded(
    examples: Iterable[Example], vocabularies: Vocabularies, limit: int, threads: int, too_long: list[Example]
) -> Iterator[tuple[list[int], list[int], int]]:
    """The ids of the examples in which neither side is empty or longer than `limit`."""
    examples = iter(examples)
    while chunk := list(islice(examples, _ENCODED_AT_ONCE)):
        sources = vocabularies[SOURCE].encode_all([normalize(one.source) for one in chunk], threads)
        targets = vocabularies[TARGET].encode_all([normalize(one.target) for one in chunk], threads)
        for example, source, target in zip(chunk, sources, targets, strict=True):
            if max(len(source), len(target)) > limit:
                too_long.append(example)
            elif source and target:
                yield source, target, example.section


def _supply(store: TokenStore, sections: list[Section], unpaired: TokenStore | None) -> Supply:
    shown = store.section_tokens(len(sections)) * [section.weight for section in sections]
    return Supply(
        epoch=round(shown.sum()),
        related=round(shown @ [section.related for section in sections]),
        unpaired=round(unpaired.section_tokens(len(sections)).sum()) if unpaired else 0,
    )


def _warn_that_unpaired_text_is_unused(is_usable: bool) -> None:
    log.warning(
        "The unpaired text is not back-translated: %s",
        "this budget is better spent on the parallel text alone. Allow for seven epochs or more."
        if is_usable
        else f"each of its sentences is in the validation text, or over {_LONGEST_UNPAIRED} tokens long.",
    )


def _longest_familiar(store: TokenStore) -> int:
    """A model fails on sentences much longer than those that it learnt from."""
    return int(np.clip(1.25 * np.quantile(store.lengths[:, SOURCE], 0.999), 64, 512))
