"""`dragoman align`"""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from dragoman.cli.options import (
    MODEL_HELP,
    Columns,
    Corpora,
    Device,
    Encoding,
    Engine,
    From,
    Json,
    Threads,
    To,
    only_one,
)


def align(
    corpus: Corpora,
    model: Annotated[str, Option("--model", "-m", metavar="MODEL", help=MODEL_HELP)],
    source: From = None,
    target: To = None,
    reverse: Annotated[
        str | None, Option(metavar="MODEL", help="A model of the other direction, to vote too.")
    ] = None,
    pretokenized: Annotated[bool, Option("--pretokenized", help="Words are what spaces separate.")] = False,
    golds: Annotated[
        list[Path] | None,
        Option("--gold", metavar="FILE", help="Print AER, precision and recall against these links instead."),
    ] = None,
    choose_heads: Annotated[
        bool,
        Option("--choose-heads", help="First find the heads that align best on this corpus, and store them."),
    ] = False,
    as_json: Json = False,
    engine: Engine = "auto",
    device: Device = "auto",
    threads: Threads = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Link the words of given pairs: one line such as `0-0 1-2` for each. --json also reviews them."""
    from dragoman.alignment.aligner import Aligner
    from dragoman.alignment.corpus import align_corpus, gold_for, open_aligner
    from dragoman.alignment.gold import Tally
    from dragoman.corpus.reader import open_corpus
    from dragoman.models.loading import load_model
    from dragoman.translation.confidence.given import Reviewer

    gold = only_one(golds, "--gold")
    forward, backward = load_model(model), load_model(reverse) if reverse else None
    pairs = open_corpus(
        corpus, *forward.implied_languages(source, target), columns=columns, encoding=encoding
    )
    truth, tally = iter(gold_for(pairs, gold, pretokenized)) if gold else None, Tally()
    opener = partial(
        open_aligner, corpus=pairs, choose=choose_heads, engine=engine, threads=threads, device=device
    )
    there = opener(forward, backwards=False, kind=Reviewer if as_json and not gold else Aligner)
    back = opener(backward, backwards=True) if backward else None
    for alignment in align_corpus(pairs, there, back, pretokenized):
        if truth:
            tally.add(alignment.pairs, next(truth))
        if not gold:
            print(json.dumps(alignment.to_json(), ensure_ascii=False) if as_json else alignment.pharaoh())
    if gold and as_json:
        print(json.dumps({"aer": tally.aer, "precision": tally.precision, "recall": tally.recall}))
    elif gold:
        print(f"AER {tally.aer:.2f}  precision {tally.precision:.2f}  recall {tally.recall:.2f}")
