"""Aligning a whole corpus: opening its models, choosing heads on it, and streaming its links."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from dragoman.alignment.aligner import MAX_TOKENS, Aligner, Alignment
from dragoman.alignment.gold import Gold, read_gold
from dragoman.corpus.reader import Corpus
from dragoman.engines.choice import open_engine
from dragoman.errors import Advice, DragomanError
from dragoman.files import check_output_file
from dragoman.machine import thread_count
from dragoman.models.folder import write_record
from dragoman.models.model import Model
from dragoman.text.words import word_spans

log = logging.getLogger(__name__)

_WINDOW = 1024
_PAIRS_FOR_HEADS = 6000


def open_aligner(
    model: Model,
    corpus: Corpus,
    *,
    backwards: bool,
    choose: bool,
    engine: str,
    threads: int | None,
    device: str = "auto",
    kind: type[Aligner] = Aligner,
) -> Aligner:
    """With `choose`, the model's heads are chosen on this corpus first, and the choice is stored."""
    order = -1 if backwards else 1
    direction = model.direction(*(corpus.source_language, corpus.target_language)[::order])
    model.required_heads()
    if choose:
        from dragoman.alignment.heads import choose_heads

        if model.heads_file is None:
            raise DragomanError(f"The heads of {model.name} are fixed.", "Copy its folder to choose others.")
        check_output_file(model.heads_file)
        pairs = [
            (p.target, p.source) if backwards else (p.source, p.target)
            for p in islice(corpus, _PAIRS_FOR_HEADS)
        ]
        heads = choose_heads(model, direction, pairs, thread_count(threads), device=device)
        write_record(model.heads_file, heads)
        log.info(
            "%s now aligns with heads %s of decoder layer %s.", model.name, list(heads.heads), heads.layer
        )
        model = replace(model, chosen_heads=heads)
    elif model.chosen_heads is None:
        advice = Advice("Run once with {choose_heads} to find better ones.")
        log.info(Advice("{} aligns with default heads. {}", model.name, advice))
    return kind(model, direction, open_engine(model, engine, threads, device))


def align_corpus(
    corpus: Corpus, aligner: Aligner, reverse: Aligner | None, pretokenized: bool
) -> Iterator[Alignment]:
    pairs, count = iter(corpus), 0
    while window := list(islice(pairs, _WINDOW)):
        count += len(window)
        alignments = aligner.align([(pair.source, pair.target) for pair in window], reverse, pretokenized)
        for pair, alignment in zip(window, alignments, strict=True):
            if alignment.too_long:
                log.warning(
                    "%s, line %s: over %s tokens long, so it has no links.",
                    pair.origin,
                    pair.line,
                    MAX_TOKENS,
                )
            yield alignment
    if not count:
        raise DragomanError(f"There are no pairs in {', '.join(map(str, corpus.files))} to align.")
    for reason, skipped in corpus.skipped.items():
        log.warning("Skipped %s entries (%s); they have no line of links.", f"{skipped:,}", reason)


def gold_for(corpus: Corpus, path: Path, pretokenized: bool) -> list[Gold]:
    sizes = [
        (len(word_spans(p.source, pretokenized)), len(word_spans(p.target, pretokenized))) for p in corpus
    ]
    return read_gold(path, sizes)
