"""From text to all that the loop needs: a vocabulary, token stores and a recipe."""

import json
import logging
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from dragoman.corpus.cleaning import clean
from dragoman.corpus.pairs import Pair
from dragoman.corpus.reader import Corpus
from dragoman.corpus.report import CleaningReport
from dragoman.corpus.store import SOURCE, TARGET, TokenStore, write_store
from dragoman.errors import DragomanError
from dragoman.files import write_atomically
from dragoman.models.config import ModelConfig
from dragoman.models.folder import reading, save_vocabularies
from dragoman.models.model import Model
from dragoman.text.subwords import Vocabulary, learn_vocabulary, normalize
from dragoman.training.copying import with_stand_in
from dragoman.training.extension import extended_vocabularies
from dragoman.training.job import Job
from dragoman.training.recipe import Planner, candidates_for
from dragoman.training.run import Plan
from dragoman.training.settings import TrainingSettings
from dragoman.training.spool import Spool, TextPair

log = logging.getLogger(__name__)

_MOST_VALIDATION_PAIRS = 1000
_VOCABULARY_TOKENS = 1_000_000  # Of each side, to learn the vocabulary from.
_VOCABULARY_TOKENS_PER_SECOND = 5000  # Of a time budget.
_READING_SHARE = 0.05  # Of a time budget, spent on reading on for a fairer sample.
_SPARE = 2  # Prepare this many times the text that the time is expected to allow.
_ALIGNMENT_PAIRS = 20_000
_TEXTS = "texts.json"


@dataclass(frozen=True)
class Texts:
    """The text that is needed again after the loop."""

    validation: list[TextPair]
    sample: list[TextPair]

    @classmethod
    def read(cls, work: Path) -> "Texts":
        with reading(work / _TEXTS, str(work.parent)):
            return cls(*([tuple(pair) for pair in part] for part in json.loads((work / _TEXTS).read_bytes())))


def prepare(job: Job, planner: Planner, work: Path) -> Plan:
    spool, validation, first = _read(job, planner, work)
    preset = None if job.initial else planner.choose_preset(spool.tokens)
    pairs = min(
        spool.pairs - first,
        math.ceil(min(_usable_tokens(job, planner, preset), 1e18) / spool.tokens_per_pair),
    )
    if pairs < spool.pairs - first or not spool.whole:
        read = "" if spool.whole else "the first "
        log.info(
            "The time allows for %s pairs, drawn at random from %s%s.", f"{pairs:,}", read, f"{spool.pairs:,}"
        )

    sample_tokens = min(
        _VOCABULARY_TOKENS, max(50_000, _VOCABULARY_TOKENS_PER_SECOND * (job.budget.seconds or math.inf))
    )
    sample = list(spool.sample(first, min(pairs, math.ceil(sample_tokens / spool.tokens_per_pair))))
    Random(job.seed).shuffle(sample)
    size = planner.vocabulary_size(preset, spool.tokens) if preset else 0
    source, target = _vocabularies(job, sample, size)
    save_vocabularies(source, target, work)

    limit = planner.overrides.apply("training", TrainingSettings).max_tokens
    texts = _with_stand_ins(
        spool.sample(first, pairs), planner.copy_share(pairs, bool(job.initial)), job.seed
    )
    store = _store(work / "train", _encoded(texts, source, target, limit, job.threads), pairs, limit)
    spool.remove()
    tokens = int(store.lengths[:, TARGET].sum()) + len(store)

    new_pieces = len(set(source.pieces + target.pieces) - job.initial_pieces()) if job.initial else 0
    if job.initial:
        share = _share_of_new_pieces(job.initial, source, target, sample)
        recipe = planner.adaptation(job.initial.config.network, len(target), pairs, tokens, share)
    else:
        recipe = planner.from_scratch(str(preset), len(target), pairs, tokens)
    # The loss is taken ten times, on few enough pairs that this costs a few per cent of the run.
    watched = max(30, round(0.008 * planner.tokens_seen(recipe, len(target), tokens) / spool.tokens_per_pair))
    if not write_store(
        work / "valid", islice(_encoded(validation, source, target, 500, job.threads), watched)
    ):
        raise DragomanError("Every validation pair is over 500 tokens long. Give shorter ones with --valid.")
    write_atomically(work / _TEXTS, json.dumps([validation, sample[:_ALIGNMENT_PAIRS]]))

    longest = job.initial.config.max_source_tokens if job.initial else _longest_familiar(store)
    config = ModelConfig(network=recipe.network, directions=(job.direction,), max_source_tokens=longest)
    counts = {"pairs": len(store), "validation_pairs": len(validation), "new_pieces": new_pieces}
    return Plan(model=config, training=recipe.training, preset=preset, **counts)


def _read(job: Job, planner: Planner, work: Path) -> tuple[Spool, list[TextPair], int]:
    """The spooled corpus, the validation pairs, and the first rank in the spool that is for training."""
    given = _filled(job.validation) if job.validation else []
    seconds, report = job.budget.seconds or math.inf, CleaningReport()
    most_usable, deadline = (
        _usable_tokens(job, planner, planner.choose_preset(0)),
        job.clock() + _READING_SHARE * seconds,
    )
    pairs = clean(replace(job.corpus, interleaved=True), report, exclude=given)
    spool = Spool(
        work / "spool.tsv", pairs, job.seed, lambda tokens: tokens > most_usable and job.clock() > deadline
    )
    log.info("%s", report.summary())
    for warning in report.warnings():
        log.warning("%s", warning)

    held_out = (
        0 if given else max(1, min(_MOST_VALIDATION_PAIRS, spool.pairs // 10, max(100, spool.pairs // 50)))
    )
    if spool.pairs <= held_out:
        raise DragomanError("The corpus has only one usable pair, and training needs at least two.")
    validation = [(pair.source, pair.target) for pair in given] or list(spool.sample(0, held_out))
    Random(job.seed).shuffle(validation)
    return spool, validation[: 3 * _MOST_VALIDATION_PAIRS], held_out


def _filled(corpus: Corpus) -> list[Pair]:
    pairs = [pair for pair in corpus if normalize(pair.source) and normalize(pair.target)]
    if not pairs:
        raise DragomanError(f"There are no pairs in {', '.join(map(str, corpus.files))} to validate on.")
    return pairs


def _usable_tokens(job: Job, planner: Planner, preset: str | None) -> float:
    if job.initial:
        return _SPARE * planner.tokens_in_time(job.initial.config.network, len(job.initial.target))
    return _SPARE * planner.tokens_in_time(
        planner.network(str(preset)), candidates_for(planner.vocabulary_size(str(preset), 1e12))
    )


def _vocabularies(job: Job, sample: list[TextPair], size: int) -> tuple[Vocabulary, Vocabulary]:
    if job.initial:
        return extended_vocabularies(job.initial, sample)
    joint = learn_vocabulary([side for pair in sample for side in pair], size, job.threads)
    return joint, joint


def _share_of_new_pieces(
    initial: Model, source: Vocabulary, target: Vocabulary, sample: list[TextPair]
) -> float:
    """On the side where it is greater."""
    sides = zip((initial.source, initial.target), (source, target), zip(*sample, strict=True), strict=True)
    return max(
        float(np.mean(np.concatenate(new.encode_all(list(texts))) >= len(old))) for old, new, texts in sides
    )


def _with_stand_ins(pairs: Iterable[TextPair], share: float, seed: int) -> Iterator[TextPair]:
    random = Random(seed)
    return (with_stand_in(*pair, random) if random.random() < share else pair for pair in pairs)


def _encoded(
    pairs: Iterable[TextPair], source: Vocabulary, target: Vocabulary, limit: int, threads: int
) -> Iterator[tuple[list[int], list[int]]]:
    """The ids of the pairs in which neither side is empty or longer than `limit`."""
    pairs = iter(pairs)
    while chunk := list(islice(pairs, 10_000)):
        sources = source.encode_all([normalize(text) for text, _ in chunk], threads)
        targets = target.encode_all([normalize(text) for _, text in chunk], threads)
        yield from (
            ids for ids in zip(sources, targets, strict=True) if all(0 < len(side) <= limit for side in ids)
        )


def _store(stem: Path, encoded: Iterable[tuple[list[int], list[int]]], pairs: int, limit: int) -> TokenStore:
    written = write_store(stem, encoded)
    if not written:
        raise DragomanError(
            f"Every pair is over {limit} tokens long. Raise training.max_tokens, or split the text."
        )
    if written < pairs:
        log.info(
            "Left out %s pairs of more than %s tokens (training.max_tokens).", f"{pairs - written:,}", limit
        )
    return TokenStore(stem)


def _longest_familiar(store: TokenStore) -> int:
    """A model fails on sentences much longer than those that it learnt from."""
    return int(np.clip(1.25 * np.quantile(store.lengths[:, SOURCE], 0.999), 64, 512))
