"""Every way that users reach the engine, on a small and a large input, beside plain text."""

import asyncio
import random
import re
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from common import DRAGOMAN, evenly_spaced, print_table, read_side, write_lines
from documents import RUN, docx
from pairing import written
from server import Load, request_for, send, server

from speed.timing import STARTER, T5, Command, Corpora, dragoman, model_options, short_name

SMALL, SMALL_REPEATS = 32, 3
LARGE = {STARTER: 3000, T5: 1000}
TERMS, LINES_OF_A_FILE = 2000, 30
NEWS, HELP_PAGES = "newstest", "libreoffice-fr"


@dataclass(frozen=True)
class Job:
    model: str
    sources: list[str]
    references: list[str]
    data: Path
    folder: Path
    """An empty one, for its files."""

    def seconds(self, *options: object) -> float:
        return dragoman(self.model).plus(*options).translate(self.sources).seconds

    def seconds_for_files(self, source: Path) -> float:
        output = source.with_stem("translated")
        run = dragoman(self.model).plus("-i", source, "-o", output).run()
        if len(list(output.glob("*.md"))) != len(list(source.glob("*.md"))) or not output.exists():
            raise RuntimeError(f"Not all of {source} was translated.")
        return run.seconds


@dataclass(frozen=True)
class Way:
    title: str
    seconds: Callable[[Job], float]
    corpus: str = NEWS
    """The first way of each corpus is the yardstick of its others."""
    fraction: float = 1
    """How much of the large input it takes."""


def align(job: Job) -> float:
    write_lines(job.folder / "pairs.en", job.sources)
    write_lines(job.folder / "pairs.fr", job.references)
    return dragoman(job.model, subcommand="align").plus(job.folder / "pairs").translate(job.sources).seconds


def memory(job: Job) -> float:
    return job.seconds("--memory", job.data / HELP_PAGES / "train")


def glossary(job: Job) -> float:
    """Long words of a dictionary, each with its first translation."""
    sides = (read_side(job.data / f"everyday-fr/train.{side}") for side in ("en", "fr"))
    terms: dict[str, str] = {}
    for source, target in zip(*sides, strict=True):
        if re.fullmatch("[a-z]{7,}", source) and target.isalpha():
            terms.setdefault(source, target)
    rows = evenly_spaced([f"{source}\t{target}" for source, target in terms.items()], TERMS)
    return job.seconds("--glossary", write_lines(job.folder / "terms.tsv", ["en\tfr", *rows]))


def document(job: Job) -> float:
    """A line to a paragraph, with its first word in bold."""
    parts = (text.partition(" ") for text in job.sources)
    runs = (RUN("<w:b/>", escape(first)) + RUN("", escape(f" {rest}")) for first, _, rest in parts)
    (file := job.folder / "news.docx").write_bytes(docx("".join(f"<w:p>{one}</w:p>" for one in runs)))
    return job.seconds_for_files(file)


def folder(job: Job) -> float:
    (pages := job.folder / "pages").mkdir()
    for start in range(0, len(job.sources), LINES_OF_A_FILE):
        write_lines(pages / f"{start}.md", ["\n\n".join(job.sources[start : start + LINES_OF_A_FILE])])
    return job.seconds_for_files(pages)


def pair(job: Job) -> float:
    files = written((job.sources, job.references), job.folder)
    return Command([*DRAGOMAN, "pair", *files, "-m", job.model, "--from", "en", "--to", "fr"]).run().seconds


def served(job: Job, clients: int = 1, route: str = "translate", typed: bool = False) -> float:
    """A sentence to a request. The server's start-up, and a first request, are left out."""
    fields = [{"q": source} for source in job.sources]
    for number, one in enumerate(fields if typed else ()):
        reference = job.references[number]
        prefix = reference[: random.Random(number).randrange(len(reference))]
        one["prefix"] = prefix[: prefix.rfind(" ") + 1] if route == "next_words" else prefix
    first = {"q": "Where is the station?"} | ({"prefix": "Où "} if typed else {})
    with server(model_options(job.model)) as (port, _):
        for some in ([first], fields):
            asyncio.run(
                send(port, enumerate(request_for(route, one) for one in some), clients, load := Load())
            )
    if load.errors:
        raise RuntimeError(f"The server refused {load.errors} requests to /{route}.")
    return load.seconds


WAYS = [
    Way("Plain text", Job.seconds),
    Way("`--json`", lambda job: job.seconds("--json")),
    Way("`align`", align),
    Way(f"A glossary of {TERMS:,} terms", glossary),
    Way("A DOCX", document),
    Way("A folder of Markdown", folder),
    Way("`pair`", pair),
    Way("The server, 1 client", served, fraction=0.25),
    Way("The server, 32 clients", partial(served, clients=32)),
    Way("Completion: `prefix`", partial(served, typed=True), fraction=0.15),
    Way("Completion: `/next_words`", partial(served, route="next_words", typed=True), fraction=0.08),
    Way("Help pages, as plain text", Job.seconds, HELP_PAGES),
    Way("Help pages, with a memory", memory, HELP_PAGES),
]


def ways_in(corpora: Corpora) -> None:
    small = min(SMALL, corpora.count or SMALL)
    for model in LARGE:
        columns = [
            f"Seconds for {small} lines",
            "Lines of the large input",
            "Lines/s",
            "Share of plain text's",
        ]
        print_table([short_name(model), *columns], _rows(corpora, model, small))
    print(
        "A line is nearly always one sentence. The server's start is left out. Completion goes through the "
        "server, with one client, and starts from a random part of each reference. "
        f"The memory is all of `{HELP_PAGES}/train`, already indexed.\n"
    )


def _rows(corpora: Corpora, model: str, small: int) -> Iterator[list[str]]:
    def seconds(way: Way, sides: list[list[str]]) -> float:
        with TemporaryDirectory() as empty:
            return way.seconds(Job(model, *sides, corpora.folder, Path(empty)))

    yardsticks: dict[str, float] = {}
    dragoman(model).warm()
    for way in WAYS:
        large = [corpora.lines(side, round(way.fraction * LARGE[model]), way.corpus) for side in ("en", "fr")]
        few = [evenly_spaced(corpora.lines(side, corpus=way.corpus), small) for side in ("en", "fr")]
        # The median passes over a first run that filled a cache. A slow way gains nothing by repeats.
        short = statistics.median(seconds(way, few) for _ in range(SMALL_REPEATS if way.fraction == 1 else 1))
        rate = len(large[0]) / seconds(way, large)
        share = rate / yardsticks.setdefault(way.corpus, rate)
        yield [way.title, f"{short:.2f}", f"{len(large[0]):,}", f"{rate:,.0f}", f"{share:.0%}"]
