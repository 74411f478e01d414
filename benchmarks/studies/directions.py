"""Other directions and scripts."""

from dragoman import Translator
from studies.intervals import shown
from studies.page import Page
from studies.plan import DIRECTIONS
from studies.runs import Record
from studies.training import folder_of


def compare(record: Record, page: Page) -> None:
    rows = []
    for name, run in DIRECTIONS.items():
        found = record[run]
        scores = shown(found["chrf"]), shown(found["bleu"]), f"{found['unrelated']:.1f}"
        rows.append([name, f"{found['pairs']:,}", f"{found['epoch']:.1f}", *scores])
        if folder_of(run).exists():  # The explorer draws these, so they need the model and not its record.
            explanation = Translator.load(folder_of(run)).explain(found["typical"])
            explanation.save(page.picture(name.lower().replace(" ", "-")))
    page.table("directions", ["", "Pairs", "Epochs", "chrF", "BLEU", "chrF of unrelated sentences"], rows)
