"""What near matches add to a model, and what they cost (docs/memory.md).

python benchmarks/memory.py --data DIR [--part valid] [quality] [far] [speed]
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from common import DRAGOMAN, RUNS, bleu, machine, measured, print_table, read_side, spread
from remembering import remembering

from dragoman import Translator
from dragoman.models.config import Direction
from dragoman.translation.memory import open_memory
from dragoman.translation.memory.words import shown_similarity, words_of

T5 = "google-t5/t5-small"
MEMORIES = ["libreoffice-fr", "canada-law"]
BANDS = {"0.5 to 0.7": (0.5, 0.7), "0.7 to 0.9": (0.7, 0.9), "0.9 and up": (0.9, 2), "All from 0.5": (0.5, 2)}
PASTED_FROM, LARGE = 0.7, 375_000


class Lines:
    """Test lines, with the nearest stored translation of each and its similarity."""

    def __init__(self, stem, memory):
        self.memory = memory
        self.sources, self.references = (np.array(read_side(Path(f"{stem}.{end}"))) for end in ("en", "fr"))
        indexes = open_memory(memory, Direction(source="en", target="fr")).indexes
        similarities, pasted = zip(*(nearest(source, indexes) for source in self.sources), strict=True)
        given = Path(f"{stem}.match")
        self.match = np.array(read_side(given) if given.exists() else similarities, float)
        self.pasted = np.array(pasted)

    def translated(self, translator, chosen):
        """By the model alone, and with the memory."""
        sources = self.sources[chosen].tolist()
        return (
            np.array([one.translation for one in translator.translate_detailed(sources, **keywords)])
            for keywords in (
                {
                    "confidence": False,
                    "align": True,
                },  # The links change no word, and share the stored answers.
                {"confidence": False, "align": True, "memory": self.memory},
            )
        )


def nearest(source, indexes):
    keys = [word.key for word in words_of(source)]
    entries = [index[one.number] for index in indexes for one in index.nearest(keys, 0)]
    return max(((shown_similarity(source, one.source), one.target) for one in entries), default=(0, ""))


def score(translations, references):
    """With one apostrophe, since the memory's own would win BLEU that is no better wording."""
    return bleu(*([line.replace("’", "'") for line in side] for side in (translations, references)))


def quality(options):
    translator, rows = Translator(*remembering(options.model, "fr")), []
    for name in MEMORIES:
        lines = Lines(options.data / name / options.part, options.data / name / "train")
        near = lines.match >= 0.5
        alone, blended = lines.translated(translator, near)
        match, references, pasted = lines.match[near], lines.references[near], lines.pasted[near]
        systems = alone, pasted, np.where(match >= PASTED_FROM, pasted, alone), blended
        for band, (low, high) in BANDS.items():
            inside = (low <= match) & (match < high)
            scores = [score(system[inside], references[inside]) for system in systems]
            rows.append(
                [name, band, inside.sum(), *map("{:.1f}".format, scores), f"{scores[3] - scores[0]:+.1f}"]
            )
        for line in list(zip(lines.sources[near], pasted, alone, blended, strict=True))[: options.show]:
            print(*map("{:8}{}".format, ("Source", "Match", "Model", "Blend"), line), "", sep="\n")
    header = [
        "Memory",
        "Similarity",
        "Lines",
        "Model alone",
        "Pasting",
        "Pasting from 0.7",
        "Dragoman",
        "Gain",
    ]
    print_table(header, rows)


def far(options):
    """Where the memory has little to offer, it must do no harm."""
    translator, rows = Translator(*remembering(options.model, "fr")), []
    for name in MEMORIES:
        for text in (name, "newstest"):
            lines = Lines(options.data / text / options.part, options.data / name / "train")
            chosen = lines.match < 0.5 if text == name else np.arange(len(lines.match)) % 6 == 0
            scores = [score(one, lines.references[chosen]) for one in lines.translated(translator, chosen)]
            label = "Its own, under 0.5" if text == name else "Every sixth of newstest"
            rows.append([name, label, chosen.sum(), *map("{:.1f}".format, scores)])
    print_table(["Memory", "Text", "Lines", "Model alone", "Dragoman"], rows)


def speed(options):
    """The memory is both training sets, filled up from Europarl. The text is every third test line."""
    folder = RUNS / "memory"
    folder.mkdir(parents=True, exist_ok=True)
    for end in ("en", "fr"):
        files = (options.data / name / f"train.{end}" for name in (*MEMORIES, "europarl-old"))
        stored = [line for file in files for line in read_side(file)][:LARGE]
        (folder / f"large.{end}").write_text("\n".join(stored) + "\n")
    lines = [line for name in MEMORIES for line in read_side(options.data / name / f"{options.part}.en")[::3]]
    (folder / "text.en").write_text("\n".join(lines) + "\n")
    plain = [*DRAGOMAN, "translate", "-m", options.model, "--to", "fr"]
    program = (
        "import sys; from dragoman.models.config import Direction; from dragoman.translation.memory import *;"
        "open_memory(sys.argv[1], Direction(source='en', target='fr'))"
    )
    first, again = (measured(sys.executable, "-c", program, folder / "large") for _ in range(2))
    measured(*plain, "Once, so that the cache is filled.")
    runs = [
        [measured(*plain, *more, stdin=folder / "text.en") for more in ([], ["--memory", folder / "large"])]
        for _ in range(options.repeats)
    ]
    print_table(
        [f"{LARGE:,} pairs, on {machine()}", "Seconds", "MB"],
        [
            ["Opening it for the first time", f"{first.seconds:.0f}", f"{first.megabytes:.0f}"],
            ["Opening it again", f"{again.seconds:.1f}", f"{again.megabytes:.0f}"],
            *(
                [f"{len(lines)} lines {how}", spread([one.seconds for one in own]), f"{own[0].megabytes:.0f}"]
                for how, own in zip(("without it", "with it"), zip(*runs, strict=True), strict=True)
            ),
        ],
    )
    print("Speed with it, against without:", spread([a.seconds / b.seconds for a, b in runs], ".2f"))


def main():
    parts = {part.__name__: part for part in (quality, far, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", nargs="*", metavar="|".join(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", default="test", choices=["valid", "test"])
    parser.add_argument("--model", default=T5)
    parser.add_argument(
        "--show", type=int, default=0, metavar="N", help="Print N translations of each memory."
    )
    parser.add_argument("--repeats", type=int, default=1)
    options = parser.parse_args()
    for name in options.what or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
