"""What the native engine costs: in BLEU, in memory, and in the time that it takes to start."""

import compileall
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from common import bleu, print_table, spread

from dragoman.files import atomic_folder
from speed.against_peers import has_more_than_avx2
from speed.peers import AVX2_ALONE
from speed.timing import HOME, STARTER, T5, Corpora, by_turns, dragoman, short_name, time_ratio

LAST_ON_CTRANSLATE2 = "6339a15"
STARTS = 15
SENTENCE = ["Where is the station?"]
# The model, the target language, the corpus, its references, and the number of lines.
ROUNDED = [
    (T5, "fr", "newstest", "fr", 1000),
    (T5, "de", "mlqe-en-de", "mt", 500),
    (STARTER, "fr", "newstest", "fr", 1000),
]


def rounding(corpora: Corpora) -> None:
    kernels = {"": {}} | ({", AVX2 alone": AVX2_ALONE} if has_more_than_avx2() else {})

    def rows() -> Iterator[list[str]]:
        for model, target, corpus, side, count in ROUNDED:
            lines, references = (corpora.lines(one, count, corpus) for one in ("en", side))
            exact = dragoman(model, target).plus("--engine", "torch").translate(lines).lines
            for note, environment in kernels.items():
                found = dragoman(model, target).plus(**environment).translate(lines).lines
                before, after = bleu(exact, references), bleu(found, references)
                differing = sum(one != other for one, other in zip(exact, found, strict=True))
                title = f"{short_name(model)}, `{corpus}` into {target}{note}"
                scores = (f"{score:.2f}" for score in (before, after, before - after))
                yield [title, f"{len(lines):,}", *scores, f"{differing / len(lines):.0%}"]

    print_table(["Against fp32", "Lines", "BLEU in fp32", "In int8", "Lost", "Lines that differ"], rows())
    print("fp32 is the torch engine. The references of `mlqe-en-de` are a large model's translations.\n")


def memory(corpora: Corpora) -> None:
    lines = corpora.lines()

    def row(model: str) -> list[str]:
        with TemporaryDirectory() as empty:
            runs = [dragoman(model).plus(DRAGOMAN_CACHE=empty).translate(lines) for _ in range(2)]
        return [short_name(model), *(f"{run.megabytes:,.0f}" for run in runs)]

    print_table([f"Peak MB on {len(lines):,} lines", "First use", "Later"], map(row, (T5, STARTER)))


def start(_: Corpora) -> None:
    def row(model: str) -> list[str]:
        with TemporaryDirectory() as empty:
            first, *later = (dragoman(model).plus(DRAGOMAN_CACHE=empty).translate(SENTENCE) for _ in range(4))
        return [short_name(model), f"{first.seconds:.1f}", spread([run.seconds for run in later], ".2f")]

    print_table(
        ["Seconds for one sentence", "First use, with an empty cache", "Later"], map(row, (T5, STARTER))
    )
    old = dragoman(STARTER).plus(PYTHONPATH=_old_source(), DRAGOMAN_CACHE=HOME / "old-cache")
    now, then = by_turns([dragoman(STARTER), old], SENTENCE, STARTS)
    seconds = (spread([run.seconds for run in runs], ".2f") for runs in (now, then))
    print_table(
        ["One sentence, cold", "Seconds", f"At {LAST_ON_CTRANSLATE2}, on CTranslate2", "Ratio of times"],
        [[short_name(STARTER), *seconds, time_ratio(now, then)]],
    )


def _old_source() -> Path:
    """The package as it was at that commit, from this repository's history."""
    if not (folder := HOME / LAST_ON_CTRANSLATE2).exists():
        archive = ["git", "-C", Path(__file__).parents[2], "archive", f"{LAST_ON_CTRANSLATE2}:src"]
        packed = subprocess.run(archive, stdout=subprocess.PIPE, check=True).stdout
        with atomic_folder(folder) as draft:
            subprocess.run(["tar", "-x", "-C", draft], input=packed, check=True)
    compileall.compile_dir(folder, quiet=1)
    return folder
