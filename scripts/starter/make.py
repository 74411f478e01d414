"""Make `starter`: python scripts/starter/make.py --data DIR --work DIR --time 2h [--init MODEL]

The model is trained in legs, each of which ends in a usable model. The first starts from nothing, and
a later one names the last with --init. A leg that was stopped goes on when its command is repeated.
"""

import argparse
import logging
import lzma
from pathlib import Path
from random import Random

from tidy import tidy_pair

import dragoman
from dragoman.corpus.reader import open_corpus
from dragoman.files import write_atomically

HERE = Path(__file__).parent
TEACHER = "google-t5/t5-small"
CORPORA = {
    "europarl": ["europarl/train", "europarl/more", "europarl-old/train"],
    "tatoeba": ["tatoeba-fr/train"],
    "general": ["general-fr/train"],
    "manuals": ["manuals-fr/train"],
    "libreoffice": ["libreoffice-fr/train"],
    "canada-law": ["canada-law/train"],
}
VALIDATION = ["newstest/valid", "tatoeba-fr/valid", "europarl/valid"]
VALIDATION_WORDS = 4  # Validation pairs are kept out of training, which must not lose "Yes." and "Thank you."
# The teacher is slow, so it is first given most of what the parallel text lacks: reports of events.
UNPAIRED_PRIORITY = {"wikinews": 8, "gum": 8, "events": 3, "wikipedia": 1.3, "wikivoyage": 0.7}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The corpora: see docs/development.md.")
    parser.add_argument("--work", type=Path, required=True, help="A folder for the tidied text and the legs.")
    parser.add_argument("--time", required=True, help="The leg's budget, the teacher's share included.")
    parser.add_argument(
        "--unpaired",
        type=int,
        nargs=2,
        default=[0, 250_000],
        metavar=("FROM", "TO"),
        help="The teacher's lines.",
    )
    parser.add_argument("--leg", type=int, default=1)
    parser.add_argument("--init", help="The model of the leg before: its folder, or starter.")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%X")

    work = options.work
    dragoman.train(
        [tidied(work / name, [options.data / part for part in parts]) for name, parts in CORPORA.items()],
        work / f"leg-{options.leg}",
        "en",
        "fr",
        both_ways=True,
        teacher=TEACHER,
        mono=unpaired(work / "unpaired.en", options.data / "general-mono", slice(*options.unpaired)),
        valid=tidied(work / "valid", [options.data / part for part in VALIDATION], VALIDATION_WORDS),
        init=options.init,
        time=options.time,
        threads=options.threads,
        seed=options.leg,  # Each leg draws other pairs from the large corpora.
        config=HERE / ("later-leg.toml" if options.init else "first-leg.toml"),
    )


def tidied(stem: Path, parts: list[Path], fewest_words: int = 0) -> Path:
    if not stem.with_suffix(".fr").exists():
        pairs = (tidy_pair(pair.source, pair.target) for pair in open_corpus(parts, "en", "fr"))
        kept = (pair for pair in pairs if pair and len(pair[0].split()) >= fewest_words)
        for suffix, lines in zip((".en", ".fr"), zip(*kept, strict=True), strict=True):
            write_atomically(stem.with_suffix(suffix), "\n".join(lines) + "\n")
    return stem


def unpaired(path: Path, folder: Path, wanted: slice) -> Path:
    """The order is always the same, so that a leg can take up the lines where the last one stopped."""
    lines, parts = (
        lzma.decompress((folder / name).read_bytes()).decode().split("\n")[:-1]
        for name in ("train.en.xz", "parts.xz")
    )
    random = Random(1)
    places = [random.random() / UNPAIRED_PRIORITY.get(part, 1) for part in parts]
    write_atomically(
        path, "".join(f"{line}\n" for _, line in sorted(zip(places, lines, strict=True))[wanted])
    )
    return path


if __name__ == "__main__":
    main()
