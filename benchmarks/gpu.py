"""Training and translating on a GPU (docs/speed.md).

On a GPU, Dragoman runs the torch engine, on the same build of PyTorch as `transformers`.
Finished parts are kept in benchmarks/runs/gpu.
"""

import argparse
import sys
from functools import partial
from pathlib import Path

import torch
from common import RUNS, bleu, kept, machine, print_table, read_side
from speed.peers import transformers
from speed.timing import T5, dragoman
from training_runs import train_and_score

from dragoman.engines.request import Search
from dragoman.models.loading import load_model

PEER_BATCH = 128


def training(data, device, home):
    runs = {
        "`base` on europarl, 2 min": ("europarl", "--preset", "base", "--time", "2m"),
        "Multi30k, 30 s": ("multi30k", "--time", "30s"),
    }
    found = {
        title: train_and_score(home / corpus, data / corpus, *options, "--device", device)
        for title, (corpus, *options) in runs.items()
    }
    rows = [
        [title, one["preset"], f"{one['tokens_per_second']:,.0f}", f"{one['bleu']:.1f}"]
        for title, one in found.items()
    ]
    print_table(["Training", "Preset", "Target tokens/s", "BLEU"], rows)


def translating(data, device, home, every):
    lines, references = (read_side(data / f"newstest/test.{side}")[::every] for side in ("en", "fr"))
    beam = Search.checked(model=load_model(T5)).beam
    commands = {
        "Dragoman": dragoman(T5, device=device).plus("--engine", "torch"),
        "transformers": transformers(T5, beam, PEER_BATCH).plus("--device", device),
    }

    def timed(command):
        command.warm()
        run = command.translate(lines)
        return len(lines) / run.seconds, bleu(run.lines, references)

    found = {
        name: kept(home / f"{name}-every-{every}.json", partial(timed, command))
        for name, command in commands.items()
    }
    rows = [[name, f"{speed:,.1f}", f"{score:.1f}"] for name, (speed, score) in found.items()]
    print_table([f"t5-small, {len(lines):,} lines", "Lines/s", "BLEU"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds europarl/, multi30k/ and newstest/")
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--every", type=int, default=1, help="take every nth line of newstest/test")
    parser.add_argument("--parts", nargs="+", choices=["training", "translating"])
    options = parser.parse_args()
    is_cuda = options.device.startswith("cuda")
    if is_cuda and not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU here.")
    print(f"{torch.cuda.get_device_name(options.device) if is_cuda else options.device}; {machine()}\n")
    (home := RUNS / "gpu" / options.device).mkdir(parents=True, exist_ok=True)
    parts = {"training": training, "translating": partial(translating, every=options.every)}
    for name in options.parts or parts:
        parts[name](options.data, options.device, home)
