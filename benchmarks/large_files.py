"""How much of a large file's time is spent outside the model, and how its memory grows (docs/documents.md).

python benchmarks/large_files.py --data DIR [--model M]
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import pptx
import xlsxwriter
from common import machine, measured, print_table, read_side

import dragoman


def deck(path, size, texts):
    """A title, four points and a note on each slide."""
    presentation = pptx.Presentation()
    for _ in range(size):
        slide = presentation.slides.add_slide(presentation.slide_layouts[1])
        slide.shapes.title.text, slide.notes_slide.notes_text_frame.text = next(texts), next(texts)
        for _ in range(4):
            paragraph = slide.placeholders[1].text_frame.add_paragraph()
            for number, part in enumerate(next(texts).partition(" ")):
                run = paragraph.add_run()
                run.text, run.font.bold = part, number == 0
    presentation.save(path)


def sheet(path, size, texts):
    """In each row a sentence, a repeated label, seven numbers and a formula."""
    with xlsxwriter.Workbook(path) as book:
        cells = book.add_worksheet()
        for row in range(size // 10):
            label = ("In stock", "Sold out", "On its way")[row % 3]
            cells.write_row(
                row, 0, [next(texts), label, *range(row, row + 7), f"=SUM(C{row + 1}:I{row + 1})"]
            )


def catalogue(path, size, texts):
    groups = {f"group{n}": {f"key{key}": next(texts) for key in range(20)} for n in range(size // 20)}
    path.write_text(json.dumps(groups, indent=2))


FILES = [
    (deck, "pptx", 200, "slides"),
    (sheet, "xlsx", 100_000, "cells"),
    (catalogue, "json", 20_000, "keys"),
]


class Timed:
    """An engine or a translator that counts its seconds. Calls that overlap in threads count once."""

    def __init__(self, inner):
        self._inner, self._calls = inner, []

    @property
    def seconds(self):
        total = reached = 0.0
        for start, end in sorted(self._calls):
            total, reached = total + max(0, end - max(start, reached)), max(reached, end)
        return total

    def __getattr__(self, name):
        if not callable(method := getattr(self._inner, name)):
            return method

        def call(*arguments, **keywords):
            started = time.perf_counter()
            result = list(method(*arguments, **keywords))
            self._calls.append((started, time.perf_counter()))
            return result

        return call


def translate(model, path):
    loaded = dragoman.Translator.load(model, "en", "fr")._bare
    translator = Timed(dragoman.Translator(loaded.model, loaded.direction, engine := Timed(loaded.engine)))
    started = time.perf_counter()
    dragoman.translate_file(translator, path, path.with_stem("translated"))
    print(json.dumps([time.perf_counter() - started, translator.seconds, engine.seconds]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--file", type=Path, help=argparse.SUPPRESS)  # Each has a process of its own.
    options = parser.parse_args()
    if options.file:
        return translate(options.model, options.file)
    lines, rows = list(dict.fromkeys(read_side(options.data / "tatoeba-fr/train.en")))[::4], []
    for make, suffix, size, unit in FILES:
        for count in (size // 10, size):
            with tempfile.TemporaryDirectory() as folder:
                make(path := Path(folder) / f"large.{suffix}", count, iter(lines))
                run = measured(sys.executable, __file__, "--model", options.model, "--file", path)
            total, *inside = run.json()
            shares = (f"{1 - one / total:.0%}" for one in inside)
            rows.append([f"{count:,} {unit}", f"{total:.1f}", *shares, f"{run.megabytes:.0f}"])
    print(machine())
    return print_table(
        [options.model, "Seconds", "Reading and writing", "Time with the network idle", "Peak MB"], rows
    )


if __name__ == "__main__":
    main()
