"""Speed and peak memory of reading and cleaning a generated corpus, in each streamed format.

python benchmarks/corpus_reading.py --pairs 3000000
"""

import argparse
import json
import random
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from dragoman.corpus.cleaning import CleaningReport, clean
from dragoman.corpus.reader import open_corpus

TMX_UNIT = '<tu><tuv xml:lang="en"><seg>{}</seg></tuv><tuv xml:lang="fr"><seg>{}</seg></tuv></tu>\n'
XLIFF_UNIT = "<unit><segment><source>{}</source><target>{}</target></segment></unit>\n"
# For each file of each format: its start, how a pair is written, and its end.
FORMATS: dict[str, dict[str, tuple[str, Callable[[str, str], str], str]]] = {
    "parallel": {"c.en": ("", "{0}\n".format, ""), "c.fr": ("", "{1}\n".format, "")},
    "tsv": {"c.tsv": ("", "{}\t{}\n".format, "")},
    "csv": {"c.csv": ("en,fr\n", '"{}","{}"\n'.format, "")},
    "jsonl": {"c.jsonl": ("", lambda en, fr: json.dumps({"en": en, "fr": fr}) + "\n", "")},
    "tmx": {"c.tmx": ("<tmx><body>\n", TMX_UNIT.format, "</body></tmx>")},
    "xliff": {"c.xlf": ('<xliff srcLang="en" trgLang="fr"><file>\n', XLIFF_UNIT.format, "</file></xliff>")},
    "po": {"c.po": ("", 'msgid "{}"\nmsgstr "{}"\n\n'.format, "")},
}
WORDS = [("the", "le"), ("house", "maison"), ("is", "est"), ("near", "près"), ("summer", "été")]


def pairs(count: int) -> Iterator[tuple[str, str]]:
    chance = random.Random(1)
    for number in range(count):
        english, french = zip(*chance.choices(WORDS, k=chance.randint(5, 35)), strict=True)
        yield f"{' '.join(english)} {number}.", f"{' '.join(french)} {number}."


def write(folder: Path, format: str, count: int) -> list[Path]:
    for name, (start, entry, end) in FORMATS[format].items():
        with (folder / name).open("w", encoding="utf-8") as file:
            file.write(start)
            file.writelines(entry(*pair) for pair in pairs(count))
            file.write(end)
    return [folder / name for name in FORMATS[format]]


def measure(paths: list[Path]) -> str:
    start = time.perf_counter()
    kept = sum(1 for _ in clean(open_corpus(paths, "en", "fr"), CleaningReport()))
    speed = kept / (time.perf_counter() - start)
    size = sum(path.stat().st_size for path in paths) / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3  # Linux counts in kB.
    return f"{kept:,} | {size:,.0f} | {speed:,.0f} | {peak:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    options = parser.parse_args()
    print("| Format | Pairs | File, MB | Pairs/s | Peak memory, MB |\n|---|---|---|---|---|")
    for format in options.formats:
        # A process for each format, so that each peak is its own.
        with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as worker:
            paths = write(Path(folder), format, options.pairs)
            print(f"| {format} | {worker.submit(measure, paths).result()} |", flush=True)


if __name__ == "__main__":
    main()
