"""One sentence with `starter`, from a cold process, against merely importing the engine's libraries."""

import argparse
import statistics
import sys

from common import DRAGOMAN, machine, measured

COMMANDS = {
    "import ctranslate2, sentencepiece": [sys.executable, "-c", "import ctranslate2, sentencepiece"],
    "dragoman translate": [*DRAGOMAN, "translate", "Where is the station?"],
    "dragoman --help": [*DRAGOMAN, "--help"],
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    repeats = parser.parse_args().repeats
    print(machine())
    first = measured(*COMMANDS["dragoman translate"])
    print(f"The very first translation, which may convert the model: {first.seconds:.2f} s")
    rounds = [[measured(*command).seconds for command in COMMANDS.values()] for _ in range(repeats)]
    times = dict(zip(COMMANDS, zip(*rounds, strict=True), strict=True))
    for name, seconds in times.items():
        print(f"{name}: median {statistics.median(seconds):.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")
    imports = statistics.median(next(iter(times.values())))
    print(f"The aim, three imports and half a second: {3 * imports + 0.5:.2f} s")
