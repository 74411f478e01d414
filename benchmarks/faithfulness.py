"""What the guards keep, and what they cost (docs/faithfulness.md).

python benchmarks/faithfulness.py hard --model starter
python benchmarks/faithfulness.py glossary news --model google-t5/t5-small --data ../shared/data --lines 300

The scoring uses nothing of the guards' own: data/hard_lines.tsv marks each placeable ⟦thus⟧.
"""

import argparse
import random
import re
import resource
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from common import evenly_spaced, read_side
from sacrebleu import corpus_bleu

from dragoman import Translator
from dragoman.documents.translate import translate_document
from dragoman.engines.engine import Forced
from dragoman.engines.request import Hypothesis, Ids, Request, Search
from dragoman.formats.document import Original
from dragoman.models.loading import load_model
from dragoman.models.model import Model
from dragoman.text.inflection.phrases import forms_of, is_verb
from dragoman.translation.guards import masking as guard_masking
from dragoman.translation.options import Options
from dragoman.translation.results import Translation

HARD_LINES = Path(__file__).parent / "data" / "hard_lines.tsv"
MARKED = re.compile("⟦(.*?)⟧")
PREPOSITION = re.compile(r"\b(à|de|dans|sur|par|pour|en|avec|vers) $", re.IGNORECASE)
MOST_DRIFT = 0.5  # Of the line's words.
GLOSSARY_TERMS = 200
# The two settings take turns, so that a change in the machine's load falls on both.
CHUNK = 1024  # Lines: as many as the translator takes at a time from a file.


def placeable_pattern(placeable: str) -> str:
    """The placeable as it is, and not as a part of a longer one. A number may have French separators."""
    if not re.fullmatch(r"-?\d[\d,]*([.:]\d+)?", placeable):
        edges = (r"(?<![^\W_])" * placeable[0].isalnum(), r"(?![^\W_])" * placeable[-1].isalnum())
        return re.escape(placeable).join(edges)
    separators = {",": r"[,.\s]?", ".": "[.,]", ":": r"(?:[:.]|\s?h\s?)", "-": "[-−–]"}
    digits = "".join(separators.get(character, character) for character in placeable)
    return rf"(?<![\dA-Z])(?<!\d[.,]){digits}(?![.,]?\d)"


def word_counts(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """For each span, the number of words before it and after it, leaving out those in any span."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    words = [word.start() for word in re.finditer(r"[^\W\d_]{2,}", text)]
    return [(sum(at < start for at in words), sum(at >= end for at in words)) for start, end in spans]


def score_line(marked: str, translation: str) -> list[str]:
    """For each placeable: "lost" (or changed, or doubled), "misplaced" or "kept"."""
    placeables = MARKED.findall(marked)
    in_source = [
        (one.start() - 2 * n, one.end() - 2 * n - 2) for n, one in enumerate(MARKED.finditer(marked))
    ]
    found, rest = {}, translation
    for placeable in sorted(set(placeables), key=len, reverse=True):
        spans = [match.span() for match in re.finditer(placeable_pattern(placeable), rest)]
        if len(spans) == placeables.count(placeable):
            found.update(zip((n for n, one in enumerate(placeables) if one == placeable), spans, strict=True))
            rest = re.sub(placeable_pattern(placeable), lambda match: "\0" * len(match[0]), rest)
    wanted = word_counts(MARKED.sub(r"\1", marked), in_source)
    got = dict(zip(found, word_counts(translation, list(found.values())), strict=True))
    owners = [marked.startswith("'s ", one.end()) for one in MARKED.finditer(marked)]
    in_place = {
        n: is_in_place(wanted[n], got[n], is_governed(translation, *span))
        or (owners[n] and translation.endswith(" de ", 0, span[0]))  # X's turn is le tour de X.
        for n, span in found.items()
    }
    return [{None: "lost", False: "misplaced", True: "kept"}[in_place.get(n)] for n in range(len(placeables))]


def is_governed(translation: str, start: int, end: int) -> bool:
    """Whether a preposition or a unit ties a placeable to its sentence, so that it may rightly come last."""
    return bool(PREPOSITION.search(translation[:start]) or re.match(r"\s?[$€%]", translation[end:]))


def is_in_place(wanted: tuple[int, int], got: tuple[int, int], governed: bool) -> bool:
    """Not tacked on at either end, and not far from its place. French may move it past one word."""
    if (wanted[0] > 1 and not got[0]) or (wanted[1] > 1 and not got[1] and not governed):
        return False
    drift = abs(wanted[0] / max(1, sum(wanted)) - got[0] / max(1, sum(got)))
    return drift <= MOST_DRIFT or sum(wanted) <= 2


def tacked_on(marked: str, translation: str) -> str:
    """The cheap way to keep everything, which the scoring must see through."""
    verdicts = zip(MARKED.findall(marked), score_line(marked, translation), strict=True)
    lost = (placeable for placeable, verdict in verdicts if verdict == "lost")
    return " ".join([translation.removesuffix("."), *lost]) + "." * translation.endswith(".")


def hard(translator: Translator, arguments: argparse.Namespace) -> None:
    rows = [line.split("\t") for line in HARD_LINES.read_text(encoding="utf-8").split("\n")[1:] if line]
    rows = evenly_spaced([row for row in rows if arguments.set in (None, row[0])], arguments.lines)
    lines = [MARKED.sub(r"\1", marked) for _, _, marked in rows]
    off, on = (list(translator.translate_detailed(lines, raw=raw)) for raw in (True, False))
    tacked = [Translation("", tacked_on(row[2], one.translation)) for row, one in zip(rows, off, strict=True)]
    print("guards\tset\tlines\tmarked\tunchanged\tand in place\tmisses with no warning\tlines with a warning")
    for name, results in (("off", off), ("off, tacked on", tacked), ("on", on)):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for (part, _, marked), result in zip(rows, results, strict=True):
            verdicts = score_line(marked, result.translation)
            misses = len(verdicts) - verdicts.count("kept")
            for tally in (counts["all"], counts[part]):
                tally.update(verdicts, lines=1, placeables=len(verdicts), warned=int(bool(result.warnings)))
                tally["silent"] += 0 if result.warnings else misses
            if name == "on" and (arguments.show == "all" or (arguments.show and (misses or result.warnings))):
                print(
                    f"  {marked}\n  {result.translation}", verdicts, [one.message for one in result.warnings]
                )
        for part, tally in counts.items():
            shares = (
                f"{n / tally['placeables']:.1%}" for n in (tally["placeables"] - tally["lost"], tally["kept"])
            )
            print(
                name,
                part,
                tally["lines"],
                tally["placeables"],
                *shares,
                tally["silent"],
                tally["warned"],
                sep="\t",
            )


def draw_terms(sources: list[str], references: list[str]) -> dict[str, str]:
    """Random pairs of words that mostly occur together, by Dice's coefficient. No model has a say."""
    english, french = (
        [set(re.findall(r"(?<![\w-])[^\W\d_]{5,}(?![\w-])", line)) for line in lines]
        for lines in (sources, references)
    )
    english = [{word.lower() for word in line} for line in english]
    in_english, in_french = (Counter(word for line in side for word in line) for side in (english, french))
    together = Counter((e, f) for es, fs in zip(english, french, strict=True) for e in es for f in fs)
    dice = {
        (e, f): 2 * count / (in_english[e] + in_french[f])
        for (e, f), count in together.items()
        if count >= 3 and f.islower() and e != f
    }
    best_french, best_english = {}, {}
    for e, f in sorted(dice, key=lambda pair: (dice[pair], pair)):
        best_french[e], best_english[f] = f, e
    pairs = sorted((e, f) for e, f in best_french.items() if best_english[f] == e and dice[e, f] >= 0.6)
    return dict(random.Random(1).sample(pairs, GLOSSARY_TERMS))


def occurrences(term: str, text: str) -> int:
    """In any of its forms."""
    forms = "|".join(map(re.escape, (term, *forms_of(term, "fr", is_verb(term, "fr")).sure)))
    return len(re.findall(rf"(?<!\w)(?:{forms})(?!\w)", text, re.IGNORECASE))


def glossary(translator: Translator, arguments: argparse.Namespace) -> None:
    """Only the lines that have a term are translated, since a glossary changes no others."""
    sources, references = read_news(arguments.data, "valid")
    terms = draw_terms(sources, references)
    words = [Counter(re.findall(r"\w+", source.lower())) for source in sources]
    asked = [{terms[word]: n for word, n in line.items() if word in terms} for line in words]
    chosen = evenly_spaced(
        [row for row in zip(sources, references, asked, strict=True) if row[2]], arguments.lines
    )
    sources, references, asked = map(list, zip(*chosen, strict=True))
    total = sum(sum(line.values()) for line in asked)
    print("glossary\tlines\toccurrences\tas asked\tBLEU\tlines with a warning")
    for name, given in (("without", None), ("with", terms)):
        results = list(translator.translate_detailed(sources, glossary=given, confidence=False))
        right = sum(
            min(n, occurrences(term, result.translation))
            for line, result in zip(asked, results, strict=True)
            for term, n in line.items()
        )
        print(name, len(sources), total, f"{right / total:.1%}", *quality(results, references), sep="\t")
        show_warnings(results, arguments)


def news(translator: Translator, arguments: argparse.Namespace) -> None:
    pairs = evenly_spaced(
        list(zip(*read_news(arguments.data, arguments.split), strict=True)), arguments.lines
    )
    sources, references = map(list, zip(*pairs, strict=True))
    list(translator.translate_detailed(["Warm up 2 caches. Then begin."]))
    results: dict[bool, list[Translation]] = {True: [], False: []}
    seconds = dict.fromkeys(results, 0.0)
    for raw, chunk in turns(sources):
        began = time.perf_counter()
        results[raw] += translator.translate_detailed(chunk, raw=raw, confidence=False)
        seconds[raw] += time.perf_counter() - began
    print("guards\tlines\tBLEU\tlines with a warning\tlines/s\tof the speed with guards off")
    for raw, name in ((True, "off"), (False, "on")):
        speed = f"{len(sources) / seconds[raw]:.1f}\t{seconds[True] / seconds[raw]:.0%}"
        print(name, len(sources), *quality(results[raw], references), speed, sep="\t")
    show_warnings(results[False], arguments)


def masking(translator: Translator, arguments: argparse.Namespace) -> None:
    """Why numbers and identifiers are not masked from the start."""
    pairs = zip(*read_news(arguments.data, "valid"), strict=True)
    chosen = evenly_spaced([pair for pair in pairs if re.search(r"\d", pair[0])], arguments.lines)
    sources, references = map(list, zip(*chosen, strict=True))
    print("masked\tlines with a digit\tBLEU\tlines with a warning")
    for name, natural in (("on a failure", guard_masking.NATURAL_KINDS), ("always", ())):
        with patch.object(guard_masking, "NATURAL_KINDS", natural):
            results = list(translator.translate_detailed(sources))
        print(name, len(sources), *quality(results, references), sep="\t")


class CopyingEngine:
    """Stands in for the network, to time the guards alone. Its copies fail, and take every repair."""

    name, has_threads = "copying", False

    def __init__(self, model: Model) -> None:
        self.model = model

    def search(self, requests: Sequence[Request], search: Search) -> list[list[Hypothesis]]:
        sources = [one.source for one in requests]
        copies = [self.model.target.encode(self.model.source.decode(ids)) for ids in sources]
        return [
            [Hypothesis(ids, -1.0, one.log_probabilities, attention=one.attention)]
            for ids, one in zip(copies, self.force(sources, copies), strict=True)
        ]

    def force(self, sources: Sequence[Ids], targets: Sequence[Ids], states: bool = False) -> list[Forced]:
        return [
            Forced(np.full(len(target) + 1, -1.0), np.ones((len(target) + 1, len(source))))
            for source, target in zip(sources, targets, strict=True)
        ]


def run_on(size: int) -> str:
    """One sentence of like clauses, each with its own number. 7,000 characters are 1,300 words."""
    return " and ".join(f"the child number {100 + n} walks to the school" for n in range(size // 45))


def scaling(translator: Translator, arguments: argparse.Namespace) -> None:
    """CPU time and peak memory at one and at ten times a size, for a text file of one pattern."""
    model = load_model("starter")
    copier = Translator(model, model.direction("en", "fr"), CopyingEngine(model))
    units = (
        "\n",
        "The ferry is late. ",
        "word ",
        "1.",
        "1. ",
        "5 km ",
        "a.",
        "a1-",
        "a@",
        "{",
        "%",
        "/a",
        "e\u0301",
    )
    texts = {ascii(unit): lambda size, unit=unit: unit * (size // len(unit)) for unit in units}
    sizes = (arguments.characters // 10, arguments.characters)
    copier.translate("Warm up 2 caches. Then begin.")
    print("pattern", *(f"CPU seconds for {size:,} characters\tMB" for size in sizes), sep="\t")
    for name, text in (texts | {"run-on": run_on}).items():
        print(name, *(cost(copier, text(size)) for size in sizes), sep="\t", flush=True)
    print(f"run-on of 7,000 characters, by {arguments.model}", cost(translator, run_on(7_000)), sep="\t")


def cost(translator: Translator, text: str) -> str:
    """The peak is that of the whole process so far, so it rises only where a pattern needs more."""
    began = time.process_time()
    translate_document(translator, Original(text.encode(), "pattern.txt"), Options())
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{time.process_time() - began:.2f}\t{megabytes:.0f}"


def turns(lines: list[str]) -> Iterator[tuple[bool, list[str]]]:
    for number, start in enumerate(range(0, len(lines), CHUNK)):
        yield from ((raw, lines[start : start + CHUNK]) for raw in (bool(number % 2), not number % 2))


def quality(results: list[Translation], references: list[str]) -> tuple[str, str]:
    bleu = corpus_bleu([result.translation for result in results], [references]).score
    return f"{bleu:.2f}", f"{sum(bool(result.warnings) for result in results) / len(results):.1%}"


def show_warnings(results: list[Translation], arguments: argparse.Namespace) -> None:
    for result in results:
        if arguments.show and result.warnings:
            print(f"  {result.source}\n  {result.translation}", [one.message for one in result.warnings])


def read_news(data: Path, split: str) -> tuple[list[str], list[str]]:
    return read_side(data / "newstest" / f"{split}.en"), read_side(data / "newstest" / f"{split}.fr")


def main() -> None:
    parts = {part.__name__: part for part in (hard, glossary, news, masking, scaling)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds newstest/")
    parser.add_argument("--lines", type=int, help="an even sample of this size, and not all")
    parser.add_argument("--characters", type=int, default=1_000_000, help="for scaling")
    parser.add_argument("--split", choices=("valid", "test"), default="test", help="for news")
    parser.add_argument("--set", choices=("design", "held-out"), help="for hard: only these lines")
    parser.add_argument("--show", choices=("misses", "all"), help="print the lines too")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    translator = Translator.load(arguments.model, "en", "fr", threads=arguments.threads)
    for part in arguments.parts:
        parts[part](translator, arguments)


if __name__ == "__main__":
    main()
