"""The figures of starter's card: python benchmarks/starter.py --data DIR [--model M] [PART...]

Any model may be measured, such as google-t5/t5-base, in the directions that it has.
`everyday` prints its translations to be read. It needs word lists: Debian's wfrench and wamerican.
`judged` prints none: it writes them beside their references in --out, to be judged right or wrong.
"""

import argparse
import json
import tomllib
from pathlib import Path
from time import perf_counter

import number_words
import regex
from common import DRAGOMAN, RUNS, machine, measured, print_table, read_side

import dragoman
from dragoman.files import write_atomically
from dragoman.models.loading import load_model
from dragoman.text.address import FORMALITIES, forms_in

DATA = Path(__file__).parent / "data"
DIRECTIONS = ("en", "fr"), ("fr", "en")
WORD_LISTS = {"fr": "french", "en": "american-english"}
PEER = "google-t5/t5-small"


def scores(options):
    rows = []
    for corpus in ("newstest", "tatoeba-fr", "europarl"):
        stem = options.data / corpus / options.split
        results = [dragoman.evaluate(stem, options.model, *one)[0] for _, one in directions(options)]
        rows.append([corpus, *(f"{one.bleu:.1f} / {one.chrf:.1f}" for one in results)])
    print_table(["BLEU / chrF", *(" to ".join(one) for _, one in directions(options))], rows)


def names(options):
    written = tomllib.loads((DATA / "names.toml").read_text())
    people = [name.strip() for name in written["names"].split(",")]
    for side, languages in directions(options):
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
    pairs = rows_of("everyday.tsv")
    for side, languages in directions(options):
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


def judged(options):
    rows = rows_of("judged.tsv")
    for side, languages in directions(options):
        translations = translated(options.model, languages, [row[1 + side] for row in rows])
        lines = ["kind\tsource\treference\ttranslation\n"]
        for (kind, *pair), text in zip(rows, translations, strict=True):
            lines.append(f"{kind}\t{pair[side]}\t{pair[1 - side]}\t{text}\n")
        path = options.out / f"judged-{Path(options.model).name}-{'-'.join(languages)}.tsv"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, "".join(lines))
        print(f"{len(rows)} translations to be judged are in {path}")


def numbers(options):
    made = list(number_words.sentences())
    for _, (source, target) in directions(options):
        translations = translated(options.model, (source, target), [texts[source] for _, texts in made])
        wrong = [
            f"  {texts[source]}  ->  {text}"
            for (number, texts), text in zip(made, translations, strict=True)
            if not number_words.says(text, number, target)
        ]
        print(
            f"{source} to {target}: {len(made) - len(wrong)} of {len(made)} numbers right",
            *wrong[:10],
            sep="\n",
        )


def formality(options):
    """Two judges: the phrases that the references mark, as in CoCoA-MT, and the rule that labels training.

    A model that cannot be asked is scored on the one translation that it gives. There is only a test set.
    """
    folder, rows = options.data / "formality-fr", []
    sources, translator = read_side(folder / "test.en"), dragoman.Translator.load(options.model, "en", "fr")
    phrases = {form: list(map(marked, read_side(folder / f"test.{form}.fr"))) for form in FORMALITIES}
    for asked in (*FORMALITIES, None):
        if translator.formality or asked == FORMALITIES[0]:
            form = asked if translator.formality else None
            texts = [
                one.translation
                for one in translator.translate_detailed(sources, confidence=False, formality=form)
            ]
        by_phrase = [
            {form for form in FORMALITIES if any(has_phrase(text, one) for one in phrases[form][line])}
            for line, text in enumerate(texts)
        ]
        by_rule = [forms_in(text, "fr") for text in texts]
        wanted = {asked or translator.formality or "formal"}
        shares = [(found.count(wanted), sum(map(bool, found))) for found in (by_phrase, by_rule)]
        rows.append(
            [asked or f"nothing ({min(wanted)})", *(f"{a} of {b} ({a / max(b, 1):.1%})" for a, b in shares)]
        )
    print_table(["Lines in the form asked for", "By the marked phrases", "By rule"], rows)
    if not translator.formality:
        print(f"{options.model} cannot be asked for a form.")


def alignment(options):
    stem = options.data / "hansards" / ("test" if options.split == "test" else "trial")
    arguments = [stem, "-m", options.model, "--from", "en", "--to", "fr", "--pretokenized", "--json"]
    found = json.loads(measured(*DRAGOMAN, "align", *arguments, "--gold", stem.with_suffix(".align")).out)
    print("Hansards: " + ", ".join(f"{name} {value:.1f}" for name, value in found.items()))


def speed(options):
    """Each model has translated once before it is timed, so that no loading is counted."""
    lines, rates = read_side(options.data / "newstest" / f"{options.split}.en")[::6], []
    for model in (options.model, PEER):
        translator = dragoman.Translator.load(model, "en", "fr")
        list(translator.translate_detailed(lines[:20]))
        started = perf_counter()
        list(translator.translate_detailed(lines, confidence=False))
        rates.append(len(lines) / (perf_counter() - started))
    print(f"{rates[0]:.1f} sentences a second, {rates[0] / rates[1]:.1f} times t5-small's ({machine()})")


def directions(options):
    """Those that the model has, each with the side of a pair that is its source."""
    model = load_model(options.model)
    return [(side, languages) for side, languages in enumerate(DIRECTIONS) if model.covering(*languages)]


def rows_of(name):
    return [line.split("\t") for line in read_side(DATA / name) if not line.startswith("#")]


def marked(reference):
    return regex.findall(r"\[F\](.+?)\[/F\]", reference)


def has_phrase(text, phrase):
    text, phrase = (one.strip().lower().replace("’", "'") for one in (text, phrase))
    return bool(regex.search(rf"\m{regex.escape(phrase)}(?:\M|(?<='))", text))


def translated(model, languages, sources):
    return [
        one.translation for one in dragoman.Translator.load(model, *languages).translate_detailed(sources)
    ]


def words(text):
    """Those of three letters or more. The lists spell œ as two letters."""
    return regex.findall(r"\p{L}{3,}", text.lower().replace("œ", "oe"))


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (scores, formality, numbers, judged, names, everyday, alignment, speed)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"Any of {', '.join(parts)}; by default all."
    )
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--out", type=Path, default=RUNS)
    parser.add_argument("--word-lists", type=Path, default=Path("/usr/share/dict"))
    options = parser.parse_args()
    for name in options.parts or parts:
        parts[name](options)
