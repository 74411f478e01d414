"""A hypothesis on its way through the checks."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from dragoman.alignment.links import Link, Span
from dragoman.text.rewriting import Edit, Rewrite, overlap
from dragoman.translation.bare import Draft
from dragoman.translation.guards.masking import Slot, View
from dragoman.translation.sentence import Fault

# These kinds spoil one word, or may be false alarms. The others spoil the sentence.
_WEIGHTS = dict.fromkeys(("unknown", "number", "placement", "name", "script"), 1)
_WEIGHTS |= dict.fromkeys(("quantity", "term", "negation", "omission"), 2)
_HEAVY = 5


@dataclass
class Candidate:
    """A hypothesis, and what the checks found in it."""

    view: View
    draft: Draft
    found: dict[Slot, Span] = field(default_factory=dict)
    """Where each slot that came through stands in the hypothesis."""
    strays: list[Span] = field(default_factory=list)
    """Second copies of a placeable, and stand-ins that the model garbled or made up."""
    faults: list[Fault] = field(default_factory=list)
    """Those of the sentence as a whole."""
    fillings: dict[Slot, str] = field(default_factory=dict)
    """What is to stand for a masked slot, where that is not its source: 21 for the 9 of 9 p.m."""

    def is_free(self, span: Span) -> bool:
        """Whether no placeable or stray stands in this span of the hypothesis."""
        return not any(overlap(span, taken) for taken in (*self.found.values(), *self.strays))

    def mend(self, edits: Iterable[Edit]) -> None:
        """Corrects the hypothesis's text. Its pieces stay, and still give the word links."""
        mended = Rewrite(self.draft.text, edits)
        if mended.spans:
            self.draft = replace(self.draft, text=mended.text)
            self.found = {slot: mended.forward(place) for slot, place in self.found.items()}
            self.strays = [mended.forward(place) for place in self.strays]

    def source_links(self, links: Iterable[Link]) -> list[Link]:
        """The model's links, from the sentence itself in place of the text that it was shown."""
        return [replace(link, source=self.view.shown.backward(link.source)) for link in links]

    @property
    def lost(self) -> list[Slot]:
        return [slot for slot in self.view.slots if slot not in self.found]

    @property
    def badness(self) -> int:
        """0 if all is well. A stray is easily cut and a lost placeable put back, but lost words are gone."""
        whole = sum(_WEIGHTS.get(fault.kind, _HEAVY) for fault in self.faults)
        return whole + 2 * len(self.lost) + len(self.strays)
