"""The figures of starter's card: python benchmarks/starter.py --data DIR [--model M] [PART...]

`everyday` prints its translations to be read. It needs word lists: Debian's wfrench and wamerican.
"""

import argparse
import json
import tomllib
from pathlib import Path
from time import perf_counter

import regex
from common import DRAGOMAN, machine, measured, print_table, read_side

import dragoman

DATA = Path(__file__).parent / "data"
DIRECTIONS = ("en", "fr"), ("fr", "en")
WORD_LISTS = {"fr": "french", "en": "american-english"}
TEACHER = "google-t5/t5-small"


def scores(options):
    rows = []
    for corpus in ("newstest", "tatoeba-fr", "europarl"):
        stem = options.data / corpus / options.split
        results = [dragoman.evaluate(stem, options.model, *languages)[0] for languages in DIRECTIONS]
        rows.append([corpus, *(f"{one.bleu:.1f} / {one.chrf:.1f}" for one in results)])
    print_table(["BLEU / chrF", "English to French", "French to English"], rows)


def names(options):
    written = tomllib.loads((DATA / "names.toml").read_text())
    people = [name.strip() for name in written["names"].split(",")]
    for side, languages in enumerate(DIRECTIONS):
        frames = [pair[side] for pair in written["sentences"]]
        sources = [frames[number % len(frames)].format(name) for number, name in enumerate(people)]
        translations = translated(options.model, languages, sources)
        lost = [
            (name, text)
            for name, text in zip(people, translations, strict=True)
            if not regex.search(rf"\b{regex.escape(name)}\b", text)
        ]
        print(f"{' to '.join(languages)}: {len(people) - len(lost)} of {len(people)} names kept")
        print(*(f"  {name}: {text}" for name, text in lost), sep="\n")


def everyday(options):
    pairs = [line.split("\t") for line in read_side(DATA / "everyday.tsv") if not line.startswith("#")]
    for side, languages in enumerate(DIRECTIONS):
        sources = [pair[side] for pair in pairs]
        translations = translated(options.model, languages, sources)
        print(*(f"{a}  ->  {b}" for a, b in zip(sources, translations, strict=True)), sep="\n")
        known = set(words((options.word_lists / WORD_LISTS[languages[1]]).read_text()))
        invented = [
            word
            for source, text in zip(sources, translations, strict=True)
            for word in words(text)
            if word not in known and word not in words(source)
        ]
        print(f"{' to '.join(languages)}: {len(invented)} invented words: {' '.join(invented)}\n")


def alignment(options):
    stem = options.data / "hansards" / ("test" if options.split == "test" else "trial")
    arguments = [stem, "-m", options.model, "--from", "en", "--to", "fr", "--pretokenized", "--json"]
    found = json.loads(measured(*DRAGOMAN, "align", *arguments, "--gold", stem.with_suffix(".align")).out)
    print("Hansards: " + ", ".join(f"{name} {value:.1f}" for name, value in found.items()))


def speed(options):
    """Each model has translated once before it is timed, so that no loading is counted."""
    lines, rates = read_side(options.data / "newstest" / f"{options.split}.en")[::6], []
    for model in (options.model, TEACHER):
        translator = dragoman.Translator.load(model, "en", "fr")
        list(translator.translate_detailed(lines[:20]))
        started = perf_counter()
        list(translator.translate_detailed(lines, confidence=False))
        rates.append(len(lines) / (perf_counter() - started))
    print(f"{rates[0]:.1f} sentences a second, {rates[0] / rates[1]:.1f} times t5-small's ({machine()})")


def translated(model, languages, sources):
    return [
        one.translation for one in dragoman.Translator.load(model, *languages).translate_detailed(sources)
    ]


def words(text):
    """Those of three letters or more. The lists spell œ as two letters."""
    return regex.findall(r"\p{L}{3,}", text.lower().replace("œ", "oe"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (scores, names, everyday, alignment, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"Any of {', '.join(parts)}; by default all."
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--word-lists", type=Path, default=Path("/usr/share/dict"))
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)
