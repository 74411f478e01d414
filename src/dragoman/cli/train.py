"""`dragoman train`"""

import atexit
import gc
import time as clock
from pathlib import Path
from typing import Annotated

from typer import Option

from dragoman.cli.options import Columns, Corpora, Device, Encoding, Threads, only_one


def train(
    corpus: Corpora,
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The folder for the model.")],
    sources: Annotated[
        list[str] | None,
        Option("--from", metavar="LANG", help="Source language, such as en. May be repeated."),
    ] = None,
    targets: Annotated[
        list[str] | None, Option("--to", metavar="LANG", help="Target language, such as fr. May be repeated.")
    ] = None,
    both_ways: Annotated[bool, Option("--both-ways", help="Learn the opposite direction too.")] = False,
    teacher: Annotated[
        str | None,
        Option(metavar="MODEL", help="A model to translate the --mono text.", show_default="the run itself"),
    ] = None,
    mono: Annotated[
        list[Path] | None,
        Option(metavar="FILE|DIR", help="Untranslated text to learn from too. May be repeated."),
    ] = None,
    arch: Annotated[
        str | None, Option(metavar="transformer|bahdanau|seq2seq", help="The model family.")
    ] = None,
    preset: Annotated[
        str | None, Option(metavar="tiny|small|medium|large|base", help="The network's size.")
    ] = None,
    time: Annotated[
        str | None,
        Option(
            metavar="DURATION", help="Wall clock for the whole command, such as 90s or 2h.", show_default="5m"
        ),
    ] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="Or: passes over the corpus.")] = None,
    steps: Annotated[int | None, Option(metavar="N", help="Or: updates of the weights.")] = None,
    valid: Annotated[
        list[Path] | None,
        Option(metavar="CORPUS", help="Validation pairs.", show_default="held out of the corpus"),
    ] = None,
    init: Annotated[str | None, Option(metavar="MODEL", help="Adapt this model.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Fixes every random choice.")] = 1,
    configs: Annotated[
        list[Path] | None, Option("--config", metavar="FILE.toml", help="A file of settings.")
    ] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="One setting, such as network.cell=lstm.")
    ] = None,
    device: Device = "auto",
    threads: Threads = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Train a translator on parallel text, or adapt one to it."""
    started = clock.monotonic()  # The imports below are part of the budget too.
    atexit.register(gc.freeze)  # Python would spend a second of it on collecting PyTorch's objects at exit.
    from dragoman.training.recipe.settings import parse_assignments
    from dragoman.training.train import train as run

    run(
        corpus,
        output,
        sources,
        targets,
        both_ways=both_ways,
        teacher=teacher,
        mono=mono,
        arch=arch,
        preset=preset,
        time=time,
        epochs=epochs,
        steps=steps,
        valid=valid,
        init=init,
        seed=seed,
        config=only_one(configs, "--config"),
        settings=parse_assignments(assignments or []),
        device=device,
        threads=threads,
        columns=columns,
        encoding=encoding,
        _started=started,
    )
