"""Dragoman's speed beside CTranslate2's and that of `transformers`."""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass

from common import Run, bleu, print_table

from dragoman.engines.native.compiler.processors import available
from dragoman.engines.request import USUAL_BEAM
from speed import peers, tuning
from speed.random_marian import TARGET, random_marian
from speed.timing import (
    STARTER,
    T5,
    T5_BASE,
    Command,
    Corpora,
    by_turns,
    dragoman,
    lines_a_second,
    program,
    short_name,
    time_ratio,
)

LATENCY_LINES, TRANSFORMERS_LINES, TRANSFORMERS_BATCH = 40, 300, 16
COLUMNS = ["Lines", "Dragoman, lines/s", "CTranslate2", "Ratio", "BLEU", "CTranslate2's", "Its settings"]
SETTINGS_NOTE = "CTranslate2's settings are its replicas × the threads of each, and the tokens of a batch."


@dataclass(frozen=True)
class Size:
    """The lines of a row, or None for all, and those of a trial of CTranslate2's settings."""

    lines: int | None
    trial: int
    avx2_alone: bool = False


def t5_small(corpora: Corpora) -> None:
    rows = (
        row
        for size in _possible(Size(None, 500), Size(1000, 250, avx2_alone=True))
        for target, language in (("fr", "French"), ("de", "German"))
        for row in _race(corpora, size, T5, target, {f"Into {language}": dragoman(T5, target)})
    )
    print_table(["t5-small", *COLUMNS], rows)
    print(f"The corpus has no German references. {SETTINGS_NOTE}\n")


def t5_base(corpora: Corpora) -> None:
    sizes = _possible(Size(400, 130), Size(200, 70, avx2_alone=True))
    own = {"Into French": dragoman(T5_BASE)}
    print_table(
        ["t5-base", *COLUMNS], (row for one in sizes for row in _race(corpora, one, T5_BASE, "fr", own))
    )


def marian(corpora: Corpora) -> None:
    name, sizes = random_marian(corpora.folder), _possible(Size(750, 300), Size(400, 150, avx2_alone=True))
    own = {"Random weights": program("own_program.py", name, "--set-lengths")}
    rows = (row for size in sizes for row in _race(corpora, size, name, TARGET, own, sets_lengths=True))
    print_table(["A Marian of OPUS-MT's size", *COLUMNS], rows)
    print(
        "Both engines are made to write the same number of tokens, about a fifth more than the source has. "
        "Dragoman runs without its checks here, which random words would all fail. Its shortlist serves "
        "only weights that suit it, so a real model may be slower.\n"
    )


def starter(corpora: Corpora) -> None:
    own = {"With checks": dragoman(STARTER), "`--raw`": dragoman(STARTER).plus("--raw")}
    print_table(["`starter`", *COLUMNS], _race(corpora, Size(None, 3000), STARTER, "fr", own))


def latency(corpora: Corpora) -> None:
    lines = corpora.lines(count=LATENCY_LINES)

    def row(model: str) -> list[object]:
        peer = peers.ctranslate2(model).plus("--one-by-one")
        settings = tuning.for_latency(peer, corpora)
        turns = by_turns([program("own_program.py", model, "--one-by-one"), settings.applied(peer)], lines)
        own, theirs = (
            1000 * statistics.median(float(x) for run in runs for x in run.lines) for runs in turns
        )
        return [short_name(model), len(lines), f"{own:.1f}", f"{theirs:.1f}", f"{theirs / own:.2f}", settings]

    header = ["One line in a warm process", "Lines", "Dragoman, median ms", "CTranslate2", "Ratio"]
    print_table([*header, "Its settings"], map(row, (T5, STARTER)))


def transformers(corpora: Corpora) -> None:
    lines, references = (corpora.lines(side, TRANSFORMERS_LINES) for side in ("en", "fr"))
    commands = {
        f"`transformers`, beam {USUAL_BEAM}": peers.transformers(T5, USUAL_BEAM, TRANSFORMERS_BATCH),
        "Dragoman, at its default beam": dragoman(T5),
        f"Dragoman, beam {USUAL_BEAM}": dragoman(T5).plus("--beam", USUAL_BEAM),
    }
    turns = by_turns(list(commands.values()), lines)
    rows = (
        [name, lines_a_second(runs), time_ratio(turns[0], runs), f"{bleu(runs[0].lines, references):.1f}"]
        for name, runs in zip(commands, turns, strict=True)
    )
    print_table([f"t5-small into French, {len(lines):,} lines", "Lines/s", "Ratio", "BLEU"], rows)


def has_more_than_avx2() -> bool:
    return "avx2" in [one.name for one in available()[1:]]


def _possible(usual: Size, avx2_alone: Size) -> list[Size]:
    return [usual, avx2_alone] if has_more_than_avx2() else [usual]


def _race(
    corpora: Corpora, size: Size, model: str, target: str, own: dict[str, Command], sets_lengths: bool = False
) -> Iterator[list[object]]:
    """A row for each of Dragoman's commands, against the same runs of CTranslate2."""
    held = peers.AVX2_ALONE if size.avx2_alone else {}

    def peer(language: str) -> Command:
        return peers.ctranslate2(model, language).plus(*["--set-lengths"] * sets_lengths, **held)

    # A model's settings for French serve for German too.
    settings = tuning.for_throughput(
        peer("fr" if target == "de" else target), corpora, size.lines, size.trial
    )
    tuned, lines = settings.applied(peer(target)), corpora.lines(count=size.lines)
    if held:
        peers.check_held_to_avx2(tuned)
    *turns, theirs = by_turns([*(command.plus(**held) for command in own.values()), tuned], lines)
    for title, runs in zip(own, turns, strict=True):
        if sets_lengths and _token_counts(runs[0]) != _token_counts(theirs[0]):
            raise RuntimeError("The two engines wrote different numbers of tokens.")
        scores = (
            f"{bleu(one[0].lines, corpora.lines('fr', size.lines)):.1f}" if target == "fr" else ""
            for one in (runs, theirs)
        )
        speeds = lines_a_second(runs), lines_a_second(theirs), time_ratio(theirs, runs)
        yield [f"{title}, AVX2 alone" if held else title, f"{len(lines):,}", *speeds, *scores, settings]


def _token_counts(run: Run) -> list[int]:
    return [len(line.split(" ")) for line in run.lines]
