"""What near matches add to a model, and what they cost (docs/wording.md).

python benchmarks/memory.py --data DIR [--part valid] [quality] [far] [changes] [pronouns] [speed]
"""

import argparse
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from common import DRAGOMAN, RUNS, bleu, machine, measured, print_table, read_side, spread, write_lines

from dragoman import Translator
from dragoman.models.config import Direction
from dragoman.translation.memory import open_memory
from dragoman.translation.memory.words import shown_similarity, words_of

T5 = "google-t5/t5-small"
MEMORIES = ["libreoffice-fr", "canada-law"]
BANDS = {"0.5 to 0.7": (0.5, 0.7), "0.7 to 0.9": (0.7, 0.9), "0.9 and up": (0.9, 2), "All from 0.5": (0.5, 2)}
SMALL_CHANGES = Path(__file__).parent / "data" / "small_changes.tsv"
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
            np.array(
                [
                    one.translation
                    for one in translator.translate_detailed(sources, confidence=False, memory=memory)
                ]
            )
            for memory in (None, self.memory)
        )


def nearest(source, indexes):
    keys = [word.key for word in words_of(source)]
    entries = [index[one.number] for index in indexes for one in index.nearest(keys, 0)]
    return max(((shown_similarity(source, one.source), one.target) for one in entries), default=(0, ""))


def score(translations, references):
    """With one apostrophe, since the memory's own would win BLEU that is no better wording."""
    return bleu(*([line.replace("’", "'") for line in side] for side in (translations, references)))


def quality(options):
    translator, rows = Translator.load(options.model, "en", "fr"), []
    for name in MEMORIES:
        lines = Lines(options.data / name / options.part, options.data / name / "train")
        near = lines.match >= 0.5
        alone, steered = lines.translated(translator, near)
        match, references, pasted = lines.match[near], lines.references[near], lines.pasted[near]
        systems = alone, pasted, np.where(match >= PASTED_FROM, pasted, alone), steered
        for band, (low, high) in BANDS.items():
            inside = (low <= match) & (match < high)
            scores = [score(system[inside], references[inside]) for system in systems]
            rows.append(
                [name, band, inside.sum(), *map("{:.1f}".format, scores), f"{scores[3] - scores[0]:+.1f}"]
            )
        for line in list(zip(lines.sources[near], pasted, alone, steered, strict=True))[: options.show]:
            print(*map("{:8}{}".format, ("Source", "Match", "Model", "Steered"), line), "", sep="\n")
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
    translator, rows = Translator.load(options.model, "en", "fr"), []
    for name in MEMORIES:
        for text in (name, "newstest"):
            lines = Lines(options.data / text / options.part, options.data / name / "train")
            chosen = lines.match < 0.5 if text == name else np.arange(len(lines.match)) % 6 == 0
            scores = [score(one, lines.references[chosen]) for one in lines.translated(translator, chosen)]
            label = "Its own, under 0.5" if text == name else "Every sixth of newstest"
            rows.append([name, label, chosen.sum(), *map("{:.1f}".format, scores)])
    print_table(["Memory", "Text", "Lines", "Model alone", "Dragoman"], rows)


def changes(options):
    """Each sentence is translated with its twin in the memory, which differs in one small place."""
    rows = [line.split("\t") for line in read_side(SMALL_CHANGES) if line and not line.startswith("#")]
    rows = [row for number, row in enumerate(rows) if (number % 4 == 3) == (options.part == "valid")]
    table = []
    for model in (options.model, "starter"):
        translator, verdicts = Translator.load(model, "en", "fr"), []
        for side in (0, 1):
            sources = [twin(row[0], side) for row in rows]
            stored = [f"{twin(row[0], 1 - side)}\t{twin(row[1], 1 - side)}" for row in rows]
            with TemporaryDirectory() as folder:
                memory = write_lines(Path(folder) / "memory.tsv", ["en\tfr", *stored])
                found = (
                    translator.translate_detailed(sources, memory=one, confidence=False)
                    for one in (None, memory)
                )
                for row, *results in zip(rows, *found, strict=True):
                    verdicts.append([says(one.translation, row[2].split(" ; ")[side]) for one in results])
                    if options.show and verdicts[-1] == [True, False]:
                        print(results[0].source, *(one.translation for one in results), "", sep="\n")
        right = sum(alone for alone, _ in verdicts)
        table.append(
            [model, len(verdicts), right, verdicts.count([True, False]), verdicts.count([False, True])]
        )
    print_table(
        ["Model", "Lines", "Right by the model alone", "Made wrong by the memory", "Made right"], table
    )


def twin(template, side):
    return " ".join(re.sub(r"\{([^{}|]*)\|([^{}|]*)\}", lambda found: found[side + 1], template).split())


def says(translation, pattern):
    return bool(re.search(pattern, " ".join(translation.replace("’", "'").split()), re.IGNORECASE))


def pronouns(options):
    """Whether a translation has the words of the right reference alone, or those of the wrong one."""
    translator = Translator.load(options.model, "en", "fr")
    rows = [line.split("\t") for line in read_side(options.data / "discourse-fr/pronouns.tsv")[1:] if line]

    def words(text):
        return set(re.findall(r"\w+", text.lower()))

    alone = translator.translate_detailed([row[1] for row in rows], confidence=False)
    after = (
        next(
            translator.translate_detailed([f"{row[0]} {row[1]}"], prefix=f"{row[2]} ", confidence=False)
        ).translation[len(row[2]) :]
        for row in rows
    )
    table = []
    for title, texts in (("Alone", [one.translation for one in alone]), ("After the sentence before", after)):
        leads = [
            len(words(text) & words(right) - words(wrong)) - len(words(text) & words(wrong) - words(right))
            for text, (*_, right, wrong) in zip(texts, rows, strict=True)
        ]
        table.append([title, len(leads), sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)])
    print_table(["A sentence with a pronoun", "Lines", "Right", "Wrong"], table)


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
    parts = {part.__name__: part for part in (quality, far, changes, pronouns, speed)}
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
