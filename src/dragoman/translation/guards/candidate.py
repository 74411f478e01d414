"""A draft beside the sentence that it translates: what the checks read, and what they found."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from dragoman.alignment.links import Link, Span
from dragoman.models.config import Direction
from dragoman.text.rewriting import overlap
from dragoman.translation.bare import BareTranslator, Draft
from dragoman.translation.guards.masking import Slot, View
from dragoman.translation.sentence import Fault

# These kinds spoil one word, or may be false alarms. The others spoil the sentence.
_WEIGHTS = dict.fromkeys(("unknown", "number", "placement", "name", "script", "word", "spelling"), 1)
_WEIGHTS |= dict.fromkeys(("quantity", "term", "negation", "omission"), 2)
_HEAVY = 5


@dataclass
class Candidate:
    view: View
    draft: Draft
    bare: BareTranslator
    found: dict[Slot, Span] = field(default_factory=dict)
    """Where each slot that came through stands in the draft."""
    strays: list[Span] = field(default_factory=list)
    """Second copies of a placeable, and stand-ins that the model garbled or made up."""
    faults: list[Fault] = field(default_factory=list)

    @property
    def source(self) -> str:
        """As the model was shown it."""
        return self.view.shown.text

    @property
    def text(self) -> str:
        return self.draft.text

    @property
    def direction(self) -> Direction:
        return self.bare.direction

    @property
    def is_models_own(self) -> bool:
        """A person's wording, typed or stored, is often too free for the model to see its source in it."""
        return not (self.view.sentence.begun or self.draft.ask.hook)

    @cached_property
    def links(self) -> list[Link]:
        """From the words of `source` to those of `text`. They take time, so most drafts never get them."""
        return self.bare.links(self.draft)

    def source_links(self, links: Iterable[Link]) -> list[Link]:
        """The links, from the sentence itself in place of the text that the model was shown."""
        return [replace(link, source=self.view.shown.backward(link.source)) for link in links]

    def likelihood(self, span: Span) -> float:
        """The log-probability of the tokens in a span of the draft."""
        scores = zip(
            self.draft.hypothesis.log_probabilities, self.bare.target_side(self.draft).tokens, strict=False
        )
        return sum(score for score, at in scores if overlap(at, span))

    def is_free(self, span: Span) -> bool:
        """Whether no placeable or stray stands in this span of the draft."""
        return not any(overlap(span, taken) for taken in (*self.found.values(), *self.strays))

    @property
    def lost(self) -> list[Slot]:
        return [slot for slot in self.view.slots if slot not in self.found]

    @property
    def suspicion(self) -> int:
        """The part of its badness that comes of words which may be right."""
        return sum(fault.kind == "word" for fault in self.faults)

    @property
    def badness(self) -> int:
        """0 if all is well. A stray is easily cut and a lost placeable put back, but lost words are gone."""
        whole = sum(_WEIGHTS.get(fault.kind, _HEAVY) for fault in self.faults)
        return whole + 2 * len(self.lost) + len(self.strays)
