"""Translating beside `transformers` and CTranslate2: speed, latency, cold start and BLEU (docs/speed.md).

Every finished part is kept in benchmarks/runs/translating, so the same command goes on where it stopped.
"""

import argparse
import compileall
import statistics
import sys
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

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

import dragoman
from dragoman.engines.conversion import convert
from dragoman.engines.ctranslate2_engine import CTranslate2Engine
from dragoman.engines.request import USUAL_BEAM, Search
from dragoman.machine import usable_cores
from dragoman.models.loading import load_model

RESULTS = RUNS / "translating"
PEERS = Path(__file__).parent / "translating_peers.py"
T5 = "google-t5/t5-small"
REPEATS, ENOUGH_SECONDS = 3, 30  # A slow command is repeated less often.
LATENCY_LINES, STARTS = 11, 15
TUNED = "CTranslate2, tuned by hand"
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
    environment: dict = field(default_factory=dict)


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

    def command(programs, kind, folder, beam, **environment):
        words = [programs / "python", PEERS, kind, folder, pieces, model.direction("en", "fr").prompt, beam]
        return Command(words, [*words, "--latency"], environment)

    beam = Search.checked(model=model).beam
    found = {
        TUNED: command(without, "tuned", converted["int8"], beam),
        "CTranslate2, quick start": command(without, "quick", converted["float32"], beam),
        "transformers": command(with_torch, "transformers", name, beam),
    }
    if beam != USUAL_BEAM:  # As its model card's settings have it.
        found[f"transformers, beam {USUAL_BEAM}"] = command(
            with_torch, "transformers", name, USUAL_BEAM, PEER_BATCH=16
        )
    return found


def measure(command, home, lines, references):
    def runs(words, count):
        (home / "input").write_text("".join(f"{line}\n" for line in lines[:count]), encoding="utf-8")
        files = {"stdin": home / "input", "log": home / "last.log"}
        return partial(measured, *words, environment=command.environment, **files)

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


def news_commands():
    (home := RESULTS / "t5-small").mkdir(parents=True, exist_ok=True)
    return {"Dragoman": own(T5), **peers(T5, home)}


def news(data):
    """The whole set, where start-up hardly counts. The two take turns, since the machine's speed drifts."""
    commands, source = news_commands(), data / "newstest/test.en"
    references = read_side(data / "newstest/test.fr")

    def once(name):
        run = measured(*commands[name].translate, stdin=source, log=RESULTS / "last.log")
        score = bleu(run.out.removesuffix("\n").split("\n"), references)
        return {"speed": len(references) / run.seconds, "bleu": score, "megabytes": run.megabytes}

    measured(*commands["Dragoman"].translate, "Hello.", log=RESULTS / "last.log")  # Converts the model.
    turns = kept(
        RESULTS / "news.json",
        lambda: [{name: once(name) for name in ("Dragoman", TUNED)} for _ in range(2)],
    )
    figures = {"speed": ".1f", "bleu": ".1f", "megabytes": ".0f"}
    rows = [
        [name, *(spread([turn[name][key] for turn in turns], form) for key, form in figures.items())]
        for name in turns[0]
    ]
    print_table([f"t5-small, {len(references):,} lines", "Lines/s", "BLEU", "Peak MB"], rows)
    ratios = [turn["Dragoman"]["speed"] / turn[TUNED]["speed"] for turn in turns]
    print(f"Dragoman's speed over it: {spread(ratios, '.2f')}\n")


def tenth(data):
    (home := RESULTS / "tenth").mkdir(parents=True, exist_ok=True)
    sides = (read_side(data / f"newstest/test.{side}")[::10] for side in ("en", "fr"))
    compare("t5-small on every tenth line of newstest", home, news_commands(), *sides)


def captions(data):
    (home := RESULTS / "multi30k").mkdir(parents=True, exist_ok=True)
    corpus = data / "multi30k"
    transformer, bahdanau = (own_model(corpus, arch) for arch in ("transformer", "bahdanau"))
    commands = {
        "Dragoman": own(transformer),
        **peers(transformer, home),
        "Dragoman, `--engine torch`": own(transformer, "torch"),
        "Dragoman, the Bahdanau model": own(bahdanau),
    }
    sides = (read_side(corpus / f"test.{side}") for side in ("en", "fr"))
    compare("The five-minute Transformer on Multi30k", home, commands, *sides)


def start(_):
    sentence = [*DRAGOMAN, "translate", "Where is the station?"]
    bare = [sys.executable, "-c", "import ctranslate2"]
    measured(*sentence)
    turns = [[measured(*command).seconds for command in (sentence, bare)] for _ in range(STARTS)]
    own_seconds, bare_seconds = (spread(column, ".2f") for column in zip(*turns, strict=True))
    ratio = spread([first / second for first, second in turns])
    print(
        f"One sentence with starter: {own_seconds} s. `import ctranslate2`: {bare_seconds} s. Ratio: {ratio}."
    )
    with TemporaryDirectory() as empty:
        first = measured(*own(T5).translate, "Hello.", environment={"DRAGOMAN_CACHE": empty})
    print(f"t5-small's first use, which converts it: {first.seconds:.1f} s and {first.megabytes:.0f} MB.\n")


def rounding(data):
    """What int8 costs into German. The references are a large model's translations, for want of people's."""
    model = load_model(T5)
    frame, search = model.frame(model.direction("en", "de")), Search.checked(model=model)
    lines, references = (
        [line for part in ("valid", "test") for line in read_side(data / f"mlqe-en-de/{part}.{side}")]
        for side in ("en", "mt")
    )

    def translations(quantization):
        engine = CTranslate2Engine(model, usable_cores(), quantization, "cpu")
        found = engine.search([frame.source(model.source.encode(line)) for line in lines], search)
        return [model.target.decode(best.ids) for best, *_ in found]

    found = kept(RESULTS / "german.json", lambda: {kind: translations(kind) for kind in ("float32", "int8")})
    scores = " and ".join(f"{bleu(texts, references):.2f} BLEU in {kind}" for kind, texts in found.items())
    differing = sum(one != other for one, other in zip(*found.values(), strict=True))
    print(f"t5-small into German: {scores}. {differing:,} of {len(lines):,} lines differ.\n")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (news, tenth, captions, start, rounding)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds newstest/, multi30k/ and mlqe-en-de/")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    compileall.compile_dir(dragoman.__path__[0], quiet=1)  # As pip has done for the peers.
    precision, rate = matrix_product_rate()
    print(f"{machine()}; {precision} matrix products at {rate / 1e9:.0f} GFLOP/s\n", flush=True)
    for name in options.parts:
        parts[name](options.data.resolve())
