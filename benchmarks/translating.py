"""Translating beside `transformers` and CTranslate2: speed, latency, cold start and BLEU (docs/speed.md).

Every finished part is kept in benchmarks/runs/translating, so the same command goes on where it stopped.
"""

import argparse
import statistics
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from common import (
    DRAGOMAN,
    RUNS,
    TORCH,
    bleu,
    kept,
    machine,
    matrix_product_rate,
    measured,
    peer_environment,
    print_table,
    read_side,
    spread,
)
from training import own_model

from dragoman.engines.conversion import convert
from dragoman.engines.engine import Search
from dragoman.models.loading import load_model

RESULTS = RUNS / "translating"
PEERS = Path(__file__).parent / "translating_peers.py"
T5 = "google-t5/t5-small"
REPEATS, ENOUGH_SECONDS = 3, 30  # A slow command is repeated less often.
LATENCY_LINES = 11
OWN_LATENCY = (
    "import sys, dragoman; sys.path.insert(0, sys.argv[1]); from translating_peers import latencies;"
    "translator = dragoman.Translator.load(sys.argv[2], 'en', 'fr', engine=sys.argv[3]);"
    "lines = sys.stdin.read().splitlines();"
    "print(latencies(lambda one: list(translator.translate_detailed(one, confidence=False)), lines))"
)


@dataclass(frozen=True)
class Command:
    """Both read lines from standard input."""

    translate: list
    latency: list


def own(model, engine="auto"):
    translate = [*DRAGOMAN, "translate", "-m", model, "--from", "en", "--to", "fr", "--engine", engine]
    return Command(translate, [sys.executable, "-c", OWN_LATENCY, PEERS.parent, model, engine])


def peers(name, home):
    """Each gets the beam that Dragoman would choose. Converting is done beforehand, and is not timed."""
    model = load_model(name)
    with_torch = peer_environment("transformers", TORCH, "transformers>=5", "sentencepiece", "ctranslate2")
    without = peer_environment("ctranslate2", "ctranslate2", "sentencepiece")
    (pieces := home / "pieces.spm").write_bytes(model.source.sentencepiece)
    converted = {kind: home / kind for kind in ("float32", "int8")}
    for kind, folder in converted.items():
        if (folder / "model.bin").exists():
            continue
        if name == T5:
            arguments = "--model", name, "--output_dir", folder, "--quantization", kind, "--force"
            measured(with_torch / "ct2-transformers-converter", *arguments, log=home / "last.log")
        else:
            folder.mkdir(exist_ok=True)
            convert(model, folder, kind)

    def command(programs, kind, folder):
        prompt, beam = model.direction("en", "fr").prompt, Search.checked(model=model).beam
        words = [programs / "python", PEERS, kind, folder, pieces, prompt, beam]
        return Command(words, [*words, "--latency"])

    return {
        "CTranslate2, tuned by hand": command(without, "tuned", converted["int8"]),
        "CTranslate2, quick start": command(without, "quick", converted["float32"]),
        "transformers": command(with_torch, "transformers", name),
    }


def measure(command, home, lines, references):
    def runs(words, count):
        (home / "input").write_text("".join(f"{line}\n" for line in lines[:count]), encoding="utf-8")
        return partial(measured, *words, stdin=home / "input", log=home / "last.log")

    one_line = runs(command.translate, 1)
    one_line()  # Fills the caches, of the disk and of conversions.
    cold = [one_line().seconds for _ in range(REPEATS)]
    latency = runs(command.latency, LATENCY_LINES)().json()
    every_line, whole = runs(command.translate, len(lines)), []
    while len(whole) < REPEATS and sum(run.seconds for run in whole) < ENOUGH_SECONDS:
        whole.append(every_line())
    return {
        "speed": [len(lines) / run.seconds for run in whole],
        "latency": 1000 * statistics.median(latency),
        "cold": cold,
        "bleu": bleu(whole[0].out.removesuffix("\n").split("\n"), references),
        "megabytes": max(run.megabytes for run in whole),
    }


def compare(title, home, commands, lines, references):
    found = {
        name: kept(home / f"{name}.json", partial(measure, command, home, lines, references))
        for name, command in commands.items()
    }
    own_speed = statistics.median(found["Dragoman"]["speed"])
    print(f"{title}, {len(lines):,} lines\n")
    print_table(
        ["", "Lines/s", "Dragoman's speed over it", "Latency, ms", "Cold start, s", "BLEU", "Peak MB"],
        [
            [
                name,
                spread(one["speed"], ".1f" if own_speed < 100 else ".0f"),
                f"{own_speed / statistics.median(one['speed']):.2f}",
                f"{one['latency']:.0f}",
                spread(one["cold"], ".2f"),
                f"{one['bleu']:.1f}",
                f"{one['megabytes']:,.0f}",
            ]
            for name, one in found.items()
        ],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds newstest/ and multi30k/")
    parser.add_argument("--every", type=int, default=12, help="take every nth line of newstest/test")
    options = parser.parse_args()
    precision, rate = matrix_product_rate()
    print(f"{machine()}; {precision} matrix products at {rate / 1e9:.0f} GFLOP/s\n", flush=True)

    (home := RESULTS / f"t5-small-every-{options.every}").mkdir(parents=True, exist_ok=True)
    news = (read_side(options.data / f"newstest/test.{side}")[:: options.every] for side in ("en", "fr"))
    compare("t5-small on newstest", home, {"Dragoman": own(T5), **peers(T5, home)}, *news)

    (home := RESULTS / "multi30k").mkdir(exist_ok=True)
    corpus = options.data.resolve() / "multi30k"
    transformer, bahdanau = (own_model(corpus, arch) for arch in ("transformer", "bahdanau"))
    commands = {
        "Dragoman": own(transformer),
        **peers(transformer, home),
        "Dragoman, `--engine torch`": own(transformer, "torch"),
        "Dragoman, the Bahdanau model": own(bahdanau),
    }
    captions = (read_side(corpus / f"test.{side}") for side in ("en", "fr"))
    compare("The five-minute Transformer on Multi30k", home, commands, *captions)


if __name__ == "__main__":
    main()
