"""What helps when parallel text is scarce. The figures are in docs/little-text.md.

`hour` is the whole recipe on all the Nepali text, scored on `test`. The other parts are scored on `valid`,
and give each run one core, with as many side by side as there are cores.
Finished runs are kept in benchmarks/runs/little-text.
"""

import argparse
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import DRAGOMAN, RUNS, kept, machine, matrix_product_rate, measured, print_table, read_side

from dragoman.machine import usable_cores

HOME = RUNS / "little-text"
PAIRS_KEPT = 5000


def hour(data, _):
    corpora = (data / name / "train" for name in ("nepali", "nepali-more", "hindi"))
    options = *corpora, "--to", "hi", "--mono", data / "nepali-mono/train.ne.xz", "--time", "1h"
    report(
        "nepali/test", "ne", {"Everything": run("hour", options, data / "nepali/test", "ne", usable_cores())}
    )


def ingredients(data, time):
    changes = {
        "The pairs alone": (),
        "With twice the vocabulary": ("--set", "vocabulary.size=14000"),
        "With subword sampling": ("--set", "training.subword_dropout=0.05"),
        "With Hindi": (data / "hindi/train", "--to", "hi"),
        "With Nepali news, back-translated": ("--mono", data / "nepali-mono/train.ne.xz"),
        "From starter": ("--init", "starter"),
        "With a word list cut from the pairs": ("--set", "training.fragment_share=0.04"),
        "Without dropout": ("--set", "network.dropout=0"),
    }
    recipes = {title: ("--set", "training.subword_dropout=0", *more) for title, more in changes.items()}
    compare("nepali", data / "nepali/train", data / "nepali/valid", "ne", recipes, time)


def french(data, time):
    back_translation(data, "multi30k", "fr", time)


def hebrew(data, time):
    back_translation(data, "tatoeba-he", "he", time)


def back_translation(data, corpus, language, time):
    """A few pairs are kept, spread over the corpus. The other pairs' targets are the unpaired text."""
    (folder := HOME / f"{corpus}-text").mkdir(exist_ok=True)
    english, other = (read_side(data / corpus / f"train.{code}") for code in ("en", language))
    paired = range(0, len(other), len(other) // PAIRS_KEPT)[:PAIRS_KEPT]
    files = {
        "train.en": [english[number] for number in paired],
        f"train.{language}": [other[number] for number in paired],
        f"rest.{language}": [line for number, line in enumerate(other) if number not in paired],
    }
    for name, lines in files.items():
        (folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    recipes = {"The pairs alone": (), "With back-translation": ("--mono", folder / f"rest.{language}")}
    compare(corpus, folder / "train", data / corpus / "valid", language, recipes, time)


def compare(name, pairs, valid, language, recipes, time):
    def one(title):
        options = pairs, *recipes[title], "--valid", valid, "--time", time
        return run(f"{name}-{time}-{title.lower().replace(' ', '-')}", options, valid, language, 1)

    with ThreadPoolExecutor(usable_cores()) as pool:
        report(f"{name}/valid, {time}", language, dict(zip(recipes, pool.map(one, recipes), strict=True)))


def run(name, options, scored, language, threads):
    """The scores from English, and into it."""
    folder = HOME / name

    def work():
        shutil.rmtree(folder, ignore_errors=True)
        shared = "--from", "en", "--to", language, "--both-ways", "--threads", threads
        measured(*DRAGOMAN, "train", *shared, *options, "-o", folder, log=HOME / f"{name}.log")
        command = *DRAGOMAN, "evaluate", scored, "-m", folder, "--threads", threads, "--json"
        return [
            measured(*command, "--from", source, "--to", target).json()
            for source, target in (("en", language), (language, "en"))
        ]

    return kept(HOME / f"{name}.json", work)


def report(title, language, results):
    rows = [
        [name, *(f"{one['chrf']:.1f} / {one['bleu']:.1f}" for one in both)] for name, both in results.items()
    ]
    print_table([f"{title}: chrF / BLEU", f"en to {language}", f"{language} to en"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (hour, ingredients, french, hebrew)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--time", default="10m", help="for each run but the hour's")
    arguments = parser.parse_args()
    precision, rate = matrix_product_rate()
    print(f"{machine()}; {precision} matrix products at {rate / 1e9:.0f} GFLOP/s\n")
    HOME.mkdir(parents=True, exist_ok=True)
    for name in arguments.parts:
        parts[name](arguments.data, arguments.time)
