"""Sources and translations are edited at random, with runs and accidents between.

Each text is two words of its own. The machine's translation is the same in capitals, and a person's is
"mine" and a third word, so a file tells whose text it holds, and for which version of the source.
"""

import os
import random
import re
import string

import pytest

import dragoman
from dragoman.formats.as_document import detect_format
from dragoman.formats.registry import DOCUMENTS
from dragoman.formats.update import Unmergeable
from tests.documents.fakes import Shouting
from tests.documents.updating.accidents import accident
from tests.documents.updating.sources import SOURCES, edit, text_in

_SEEDS = int(os.environ.get("DRAGOMAN_TEST_SEEDS", 4))
_MACHINES = re.compile(r"[A-Z]{12} [A-Z]{4}\.")
_ANYONES = re.compile(rf"{_MACHINES.pattern}|mine [a-z]{{9}}")
# What a format keeps, and no program shows.
_RETIRED = re.compile(r'(?m)^#[~|].*|<translation type="vanished">.*|<(?:trans-)?unit id="gone-.*')
_BY_KEY = ("a.json", "a.yml", "strings.xml", "a.properties", "a.strings")


class History:
    def __init__(self, folder, name, way, seed):
        self.random, self.make, self.way = random.Random(f"{name} {seed}"), SOURCES[name], way
        self.name, _, self.format = name.partition(":")
        self.source = folder / "en" / self.name
        self.output = folder / "fr" / (f"{self.name}.xlf" if way == "review" else self.name)
        self.source.parent.mkdir()
        self.keys = [f"k{number}" for number in range(59, 0, -1)]
        self.texts = {self.keys.pop(): self.new_text() for _ in range(5)}
        self.persons = {}
        """Each text of a person's, with the source that it was written for."""
        self.save_source()

    def word(self, length):
        return "".join(self.random.choices(string.ascii_lowercase, k=length))

    def new_text(self, old=None):
        return f"{old[:12] if old else self.word(12).title()} {self.word(4)}."

    def save_source(self):
        self.source.write_bytes(self.make(self.texts))

    def change_source(self):
        items, step = (
            list(self.texts.items()),
            self.random.choice(["change", "change", "add", "drop", "move"]),
        )
        key, text = items.pop(place := self.random.randrange(len(items)))
        if step == "change":
            items.insert(place, (key, self.new_text(text)))
        elif step == "add" or len(items) < 2:
            items.insert(place, (key, text))
            items.insert(self.random.randint(0, len(items)), (self.keys.pop(), self.new_text()))
        elif step == "move":
            items.insert(self.random.randint(0, len(items)), (key, text))
        else:
            self.keys.append(key)  # It may come back, with another text.
        self.texts = dict(items)
        self.save_source()

    def correct_translation(self):
        if drafts := _MACHINES.findall(text_in(self.output)):
            draft, own = self.random.choice(drafts), f"mine {self.word(9)}"
            edit(self.output, draft, own)
            self.persons[own] = draft.capitalize()

    def move_translation(self):
        texts = _ANYONES.findall(before := text_in(self.output))
        moved = texts.pop(self.random.randrange(len(texts)))
        texts.insert(self.random.randint(0, len(texts)), moved)
        self.output.write_text(_ANYONES.sub(lambda _: texts.pop(0), before))

    def run(self, check=False):
        """The lines about what is stale, or in a check, also missing."""
        options = {"format": self.format or None, "check": check}
        if self.way == "folder":
            report = dragoman.translate_folder(Shouting(), self.source.parent, self.output.parent, **options)
            if report.failed:
                raise dragoman.DragomanError(report.failed[self.source])
            return report.stale.get(self.source, [])
        try:
            lines = dragoman.translate_file(Shouting(), self.source, self.output, **options)
        except Unmergeable as error:
            return [error.cause]
        return [line for line in lines if check or "Stale" in line]

    def behind(self):
        """The sources with no up-to-date translation, and the texts on show whose source is no more."""
        shown, sources = _RETIRED.sub("", text_in(self.output)), set(self.texts.values())
        held = {draft.capitalize() for draft in _MACHINES.findall(shown)}
        for own, source in self.persons.items():
            keys = re.findall(rf"(k\d+)\W+{own}", shown) if self.name in _BY_KEY else []
            is_unused = self.way != "review" and keys and self.texts.keys().isdisjoint(keys)
            held |= {source} if own in shown and not is_unused else set()
        return sources - held, held - sources

    def verify_a_run(self, is_whole):
        files = self.files()
        findings = self.run(check=True)
        assert self.files() == files
        assert findings or not any(self.behind())
        notices, text, (lacking, outdated) = self.run(), text_in(self.output), self.behind()
        assert all(own in text for own in self.persons)
        if is_whole and self.persons:
            assert notices or not (lacking or outdated)
            return
        assert outdated <= set(self.persons.values())
        assert len(notices) >= max(len(lacking), len(outdated))
        assert not notices or not set(self.persons.values()) <= set(self.texts.values())
        drafts = [draft.capitalize() for draft in _MACHINES.findall(text)]
        assert len(drafts) == len(set(drafts))
        if self.name not in _BY_KEY and not self.name.endswith(".ts"):
            assert drafts == [source for source in self.texts.values() if source in drafts]
        files = self.files()
        assert len(self.run()) == len(self.run(check=True)) == len(notices)
        assert self.files() == files

    def files(self):
        return {path.name: path.read_bytes() for path in self.output.parent.glob("*")}


def _format(name):
    return name.partition(":")[2] or detect_format(name, SOURCES[name]({"k1": "Text."}))


def test_every_format_is_tried():
    assert set(map(_format, SOURCES)) == set(DOCUMENTS)


@pytest.mark.parametrize("seed", range(_SEEDS))
@pytest.mark.parametrize(
    ("name", "is_for_review"),
    [*((name, False) for name in SOURCES), ("a.md", True), ("a.json", True), ("a.docx", True)],
)
def test_no_persons_text_is_lost_and_no_stale_text_goes_unreported(tmp_path, name, is_for_review, seed):
    history = History(tmp_path, name, "review" if is_for_review else ("file", "folder")[seed % 2], seed)
    is_whole, chance = DOCUMENTS[_format(name)].units == "file" and not is_for_review, history.random
    for turn in range(3 if is_whole else 5):
        for _ in range(chance.randint(1, 3)):
            history.change_source()
            if chance.random() < 0.4 and turn >= is_whole * 2:
                history.correct_translation()
            if chance.random() < 0.4:
                with accident(chance.choice(["kill", "kill", "full disk"]), chance.randrange(8)):
                    history.run()
        history.verify_a_run(is_whole)


@pytest.mark.parametrize("seed", range(_SEEDS))
@pytest.mark.parametrize("name", [name for name in SOURCES if DOCUMENTS[_format(name)].is_prose])
def test_nor_when_a_person_reorders_a_document(tmp_path, name, seed):
    history = History(tmp_path, name, "file", seed)
    history.run()
    for _ in range(4):
        for step in (history.correct_translation, history.move_translation):
            step()
            before = text_in(history.output)
            history.run()
            assert text_in(history.output) == before
        history.change_source()
        history.run()
        assert all(own in text_in(history.output) for own in history.persons)
        assert history.run(check=True) or not any(history.behind())
