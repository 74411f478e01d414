"""Does each guard earn its place?

python benchmarks/guards.py --data DIR [--part valid] [--guards G ...] [--show]

Each guard is switched off by itself, on mixed real text. A line that it changes has moved towards the
reference or away from it if its chrF has changed by more than three points (docs/faithfulness.md).
"""

import argparse
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from common import bleu, evenly_spaced, print_table, read_side
from sacrebleu.metrics import CHRF

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.models.loading import load_model
from dragoman.translation import context
from dragoman.translation.guards import finishing, masking, passthrough, retry

SYSTEMS = {"t5": ("google-t5/t5-small", "en", "fr"), "en-fr": ("starter", "en", "fr")}
SYSTEMS["fr-en"] = ("starter", "fr", "en")
NAMES = Path(__file__).parent / "data" / "names.toml"
METRIC = CHRF(whitespace=True)
MARGIN = 3.0  # About one word of a sentence of news.
ONE_STYLE = str.maketrans("’\u00a0\u202f", "'  ")  # The references differ among themselves in these.


class Answering:
    """An engine that searches a request only once. A switch leaves most requests as they were."""

    has_threads = False

    def __init__(self, engine):
        self._engine, self._found = engine, {}

    def __getattr__(self, name):
        return getattr(self._engine, name)

    def search(self, requests, search):
        keys = [
            (*map(tuple, (one.source, one.context, one.prefix, one.barred, one.required)), search)
            for one in requests
        ]
        new = {key: one for key, one in zip(keys, requests, strict=True) if key not in self._found}
        self._found |= zip(new, self._engine.search(list(new.values()), search), strict=True)
        return [self._found[key] for key in keys]


class Switch:
    """Stands in for a guard. It notes when the guard has something to say, and can silence it."""

    def __init__(self, guard, nothing=()):
        self.name, self._guard, self._nothing = guard.__name__.lstrip("_"), guard, nothing
        self.is_on, self.has_spoken = True, False

    def __call__(self, *arguments):
        result = self._guard(*arguments) if self.is_on else self._nothing
        result = list(result) if isinstance(result, Iterator) else result
        self.has_spoken |= bool(result)
        return result


@cache
def switches():
    """Puts one in the place of each guard."""
    found = []
    for guards in (retry.CHECKS, finishing.FINISHES):
        guards[:] = map(Switch, guards)
        found += guards
    for module, name, nothing in (
        (masking, "is_in_capitals", False),
        (masking, "shouted_spans", ()),
        (masking, "without_title_case", ()),
        (masking, "double_quotes", ()),
        (passthrough, "other_language", None),
        (passthrough, "has_only_acronyms", False),
        (passthrough, "_is_a_name", False),
        (passthrough, "translated_date", None),
        (context, "_points_back", False),
        (retry, "clause_boundary", None),
    ):
        found.append(Switch(getattr(module, name), nothing))
        setattr(module, name, found[-1])
    return found


def mixed_text(data, part, count):
    """News, help pages, everyday sentences, programs' labels, manuals, and names."""
    pairs = []
    for corpus in ("newstest", "libreoffice-fr", "tatoeba-fr", "interface-fr", "manuals-fr"):
        is_split = (data / corpus / f"{part}.en").exists()
        sides = (read_side(data / corpus / f"{part if is_split else 'train'}.{end}") for end in ("en", "fr"))
        rows = list(zip(*sides, strict=True))
        pairs += evenly_spaced(
            rows if is_split else rows[part == "test" :: 2], count * (1 + (corpus == "newstest"))
        )
    names = [name.strip() for name in tomllib.loads(NAMES.read_text())["names"].split(",")]
    return pairs + [(name, name) for name in names]


def rows_of(system, pairs, options):
    name, source, target = SYSTEMS[system]
    model = load_model(name)
    translator = Translator(model, model.direction(source, target), Answering(open_engine(model)))
    pairs = [pair if source == "en" else pair[::-1] for pair in pairs]

    def translated(some, **keywords):
        return list(translator.translate_detailed([text for text, _ in some], confidence=False, **keywords))

    usual, references = translated(pairs), [reference for _, reference in pairs]
    scores = (
        bleu([one.translation for one in some], references) for some in (translated(pairs, raw=True), usual)
    )
    print("{}: BLEU {:.2f} raw and {:.2f} guarded".format(system, *scores), end="; ")
    print(f"{sum(bool(one.warnings) for one in usual)} of {len(usual):,} lines have a warning.")

    concerned = {switch: [] for switch in switches()}  # Only these lines can change.
    for pair, result in zip(pairs, usual, strict=True):
        for switch in concerned:
            switch.has_spoken = False
        translated([pair])
        for switch in (one for one in concerned if one.has_spoken):
            concerned[switch].append((pair, result))
    for switch, lines in concerned.items():
        if not options.guards or switch.name in options.guards:
            switch.is_on = False
            results = zip(lines, translated([pair for pair, _ in lines]), strict=True)
            switch.is_on = True
            yield (
                switch.name,
                cell(switch.name, [(on, off, pair[1]) for (pair, on), off in results], options.show),
            )


def cell(guard, results, show):
    """From each line's result with the guard and without it, and its reference."""
    gains, warnings = [], 0
    for on, off, right in results:
        warnings += len(on.warnings) > len(off.warnings)
        if on.translation != off.translation:
            gains.append(score(on, right) - score(off, right))
            if show:
                print(f"{guard} {gains[-1]:+.0f}\t{on.source}")
                print(f"off\t{off.translation}\non\t{on.translation}\nright\t{right}\n")
    counts = len(gains), sum(gain > MARGIN for gain in gains), sum(gain < -MARGIN for gain in gains), warnings
    return "{}: +{} −{}; {}".format(*counts) if any(counts) else ""


def score(result, reference):
    return METRIC.sentence_score(
        result.translation.translate(ONE_STYLE), [reference.translate(ONE_STYLE)]
    ).score


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", choices=("valid", "test"), default="test")
    parser.add_argument("--lines", type=int, default=800, help="of each corpus, and twice as many of news")
    parser.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    parser.add_argument("--guards", nargs="+", help="only these")
    parser.add_argument("--show", action="store_true", help="print the lines that each changes")
    options = parser.parse_args()
    pairs = mixed_text(options.data, options.part, options.lines)
    columns = [dict(rows_of(system, pairs, options)) for system in options.systems]
    print("\nLines changed: +towards the reference −away from it; warnings that are left.\n")
    print_table(
        ["Guard", *options.systems], ([guard, *(one[guard] for one in columns)] for guard in columns[0])
    )


if __name__ == "__main__":
    main()
