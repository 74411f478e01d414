"""How fast Dragoman translates: beside its peers, and by every way that reaches the engine (docs/speed.md).

Times are those of whole commands in fresh processes, with Dragoman's checks on. A slow row takes evenly
spaced lines, and says how many. Converted models and CTranslate2's tuned settings are kept in
benchmarks/runs/translating. No time is kept, so each ratio comes from one run.
"""

import argparse
import compileall
from importlib.metadata import version
from pathlib import Path

from common import machine
from speed import against_peers, costs
from speed.timing import Corpora
from speed.ways_in import ways_in

import dragoman
from dragoman.engines.native.compiler.processors import chosen_processor

SECTIONS = {
    "t5-small": against_peers.t5_small,
    "t5-base": against_peers.t5_base,
    "marian": against_peers.marian,
    "starter": against_peers.starter,
    "latency": against_peers.latency,
    "transformers": against_peers.transformers,
    "rounding": costs.rounding,
    "memory": costs.memory,
    "start": costs.start,
    "ways-in": ways_in,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    corpora = "newstest, mlqe-en-de, libreoffice-fr, everyday-fr and opus-mt"
    parser.add_argument("--data", type=Path, required=True, help=f"holds {corpora}")
    parser.add_argument("--part", choices=("valid", "test"), default="test")
    parser.add_argument("--lines", type=int, help="for every row, in place of its own number")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    options = parser.parse_args()
    compileall.compile_dir(dragoman.__path__[0], quiet=1)  # As pip has done for the peers.
    peers = ", ".join(f"{name} {version(name)}" for name in ("CTranslate2", "transformers"))
    print(f"{machine()}; the {chosen_processor().name} kernels; {peers}; `{options.part}`\n", flush=True)
    for name in options.sections:
        SECTIONS[name](Corpora(options.data.resolve(), options.part, options.lines))


if __name__ == "__main__":
    main()
