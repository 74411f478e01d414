"""Trains the systems of docs/study.md, and writes that page's tables and pictures.

Each finished run is added to a record, so the same command goes on where it stopped.
"""

import argparse
import shutil
from pathlib import Path

from studies import ablations, cost, directions, length, method, nested, self_attention
from studies.page import Page
from studies.plan import Plan
from studies.runs import Record
from studies.training import WORK, complete

PAGE = Path(__file__).parent.parent / "docs" / "study.md"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, required=True, help="holds multi30k/, europarl/, tatoeba-*/, nepali/"
    )
    parser.add_argument("--record", type=Path, default=WORK / "runs.jsonl", help="the runs that are finished")
    parser.add_argument(
        "--output", type=Path, help="a folder for a copy of the page, to leave docs/ as it is"
    )
    options = parser.parse_args()
    page = Page(options.output / PAGE.name if options.output else PAGE)
    if options.output:
        shutil.copytree(PAGE.parent / "images", options.output / "images", dirs_exist_ok=True)
        shutil.copyfile(PAGE, page.path)
    plan = Plan(Record(options.record))
    for runs in plan.stages():
        complete(plan.record, runs, options.data)

    length.on_captions(plan, page)
    length.on_europarl(plan, page)
    length.gradient_by_position(plan, page)
    self_attention.by_bleu(plan, page)
    self_attention.by_agreement(plan, page)
    self_attention.on_europarl(plan, page)
    ablations.compare(plan, page)
    nested.show(plan, page)
    cost.compare(page)
    directions.compare(plan.record, page)
    method.describe(plan, page)


if __name__ == "__main__":
    main()
