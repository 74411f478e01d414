"""ICU messages. Each branch is written out as the whole sentence that a user would see, and translated so.

What the translations then share at their start and their end goes outside the braces again:
    You bought 1 ticket today.    Vous avez acheté 1 billet aujourd'hui.
    You bought 37 tickets today.  Vous avez acheté 37 billets aujourd'hui.
    Vous avez acheté {n, plural, one {# billet} other {# billets}} aujourd'hui.
"""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from dragoman.alignment.links import Doubt, Link, Span
from dragoman.text.icu import Branch, Choice, find_choices
from dragoman.text.rewriting import OBJECT, Edit, Rewrite, blanked, moved
from dragoman.translation.results import Passage, Problem, Translation
from dragoman.translation.sentence import mean_score
from dragoman.translation.syntax.steps import Edited, Step, carry, in_order, lifted, outside, visible
from dragoman.translation.syntax.tags import find_pairs

# Every branch repeats the text around it, and choices side by side multiply. Past these, each is lifted out.
_MOST_CHOICES, _LONGEST_CONTEXT = 2, 500
_SAMPLES = (37, 1, *range(2, 12), 0)  # Numbers to show for "#". A model is least likely to spell out 37.
_USUAL_SAMPLES = {"zero": 0, "one": 1, "two": 2, "few": 3}
_NUMBER_SIGN = re.compile(r"(?<!')#(?:[a-z]{1,3}\b)?")  # With the ending of an ordinal: #th
_AFTER_WORD = " \u00a0\u202f\n.,;:!?…"
_QUOTING = re.compile(r"(?<=\w)'(?=[{}#])")  # To ICU, the apostrophe of l'{item} would open a quotation.
_ENDINGS = "The endings of ordinal numbers, as in “#th”, are not translated. Write the target language's."


def read_choices(passage: Passage, language: str | None) -> Step | None:
    text = visible(passage)
    if not (choices := find_choices(text)):
        return None
    context = text[: choices[0].span[0]] + text[choices[0].span[1] :]
    # A kept span must come out once, and a "#" would mean the number if it slipped into a branch.
    can_repeat = OBJECT not in context and "#" not in blanked(text, (one.span for one in choices), " ")
    if can_repeat and len(choices) <= _MOST_CHOICES and len(context) <= _LONGEST_CONTEXT:
        step = _in_context(passage, choices[0], language)
    else:
        step = lifted(passage, {one.span: _read(passage.part(*one.span), language) for one in choices})
    return replace(step, combine=lambda results: _without_quoting(step.combine(results)))


def _read(passage: Passage, language: str | None) -> Passage | Step:
    return read_choices(passage, language) or passage


def _without_quoting(result: Translation) -> Translation:
    if _QUOTING.search(result.source):
        return result
    return replace(result, translation=_QUOTING.sub("’", result.translation))


@dataclass(frozen=True)
class _Variant:
    """The message as it reads when one branch is chosen."""

    branch: Branch
    edited: Edited
    signs: list[Span]
    """Those of "#", for each of which the model sees a number."""
    new_selector: str = ""
    """A plural category that only the target language has. Its branch is made from `other`."""

    def translation(self, result: Translation) -> Translation:
        places = self.edited.places(result)
        copies = [self.edited.copy(sign, places[sign]) for sign in self.signs if sign in places]
        return self.edited.restored(result, copies)


def _in_context(passage: Passage, choice: Choice, language: str | None) -> Step:
    samples = _samples(language) if choice.kind == "plural" else {}
    selectors = {branch.selector for branch in choice.branches}
    variants = []
    for branch in choice.branches:
        if branch.selector == "other" and not passage.part(*branch.body).keep:
            lacking = [name for name, number in samples.items() if selectors.isdisjoint((name, f"={number}"))]
            variants += [_variant(passage, choice, branch, samples, category) for category in lacking]
        variants.append(_variant(passage, choice, branch, samples))

    def combine(results: list[Translation]) -> Translation:
        wholes = [variant.translation(result) for variant, result in zip(variants, results, strict=True)]
        return _message(passage, choice, variants, wholes)

    return Step([_read(variant.edited.plain, language) for variant in variants], combine)


@cache
def _samples(language: str | None) -> dict[str, int]:
    """A number for each plural category of the language: Russian has one word for 2 files, another for 5."""
    from babel import Locale, localedata

    code = (language or "").partition("-")[0]
    if not localedata.exists(code):
        return {}
    samples = {Locale(code).plural_form(number): number for number in reversed(_SAMPLES)}
    return dict(sorted(samples.items(), key=lambda item: item[1]))


def _variant(
    passage: Passage, choice: Choice, branch: Branch, samples: dict[str, int], new_selector: str = ""
) -> _Variant:
    selector, (start, end) = new_selector or branch.selector, branch.body
    usual = samples.get(selector, _USUAL_SAMPLES.get(selector, _SAMPLES[0]))
    number = selector[1:] if selector.startswith("=") else str(usual)
    body = visible(passage.part(start, end))
    inner_plurals = [inner.span for inner in find_choices(body) if inner.kind != "select"]
    found = [sign.span() for sign in _NUMBER_SIGN.finditer(body)] if choice.kind != "select" else []
    signs = [moved(sign, start) for sign in outside(found, inner_plurals)]
    edits = [Edit(choice.span[0], start, ""), Edit(end, choice.span[1], "")]
    edits += [Edit(*sign, number) for sign in signs]
    edits += [Edit(*moved(doubled.span(), start), "'") for doubled in re.finditer("''", body)]
    return _Variant(branch, Edited(passage, edits, also_keep=signs), signs, new_selector)


def _message(
    passage: Passage, choice: Choice, variants: list[_Variant], wholes: list[Translation]
) -> Translation:
    """One message from the translations of its variants."""
    (start, end), size, last = choice.span, len(passage.text), wholes[-1].translation
    head, tail = _shared_ends(wholes, has_head=start > 0, has_tail=end < size)
    bodies = [one.translation[head : len(one.translation) - tail] for one in wholes]
    edits = [_branch_edit(variant, body) for variant, body in zip(variants, bodies, strict=True)]
    ends = [Edit(0, start, last[:head]), Edit(end, size, last[len(last) - tail :])]
    written = Rewrite(passage.text, [*edits, *ends])
    links: list[Link] = []
    doubts: list[Doubt] = []
    kept: dict[Span, Span] = {}
    for variant, whole, body, place in zip(variants, wholes, bodies, written.spans, strict=False):
        at = place[0] + (len(f"{variant.new_selector} {{") if variant.new_selector else 0)
        before, after = written.text[head:at], written.text[at + len(body) : len(written.text) - tail]
        syntax = [Edit(head, head, before), Edit(head + len(body), head + len(body), after)]
        to_message = Rewrite(whole.translation, syntax).forward
        own = carry(whole, lambda span: span, to_message)
        first, stop = (0, len(written.text)) if whole is wholes[-1] else place
        links += [link for link in own.alignment or () if first <= link.target[0] < stop]
        doubts += [doubt for doubt in own.doubts if first <= doubt.target[0] < stop]
        kept |= {span: to_message(one) for span, one in zip(passage.keep, whole.kept, strict=True) if one}
    confidence = min((one.weight for whole in wholes for one in whole.sentences), default=1.0)
    sentence = Link((0, size), (0, len(written.text)), confidence)
    is_remembered = all(whole.from_memory for whole in wholes)
    return Translation(
        passage.text,
        written.text,
        mean_score(whole.score for whole in wholes if whole.score) or 0.0,
        _warnings(choice, variants, wholes),
        alignment=in_order(links),
        sentences=(sentence,),
        kept=tuple(map(kept.get, passage.keep)),
        from_memory=is_remembered,
        recalled=max((whole.recalled for whole in wholes), key=len)[:1],
        remembered=(sentence,) if is_remembered else (),
        doubts=tuple(sorted(doubts, key=lambda doubt: doubt.target)),
    )


def _branch_edit(variant: _Variant, body: str) -> Edit:
    if variant.new_selector:
        return Edit(variant.branch.start, variant.branch.start, f"{variant.new_selector} {{{body}}} ")
    return Edit(*variant.branch.body, body)


def _warnings(choice: Choice, variants: list[_Variant], wholes: list[Translation]) -> tuple[Problem, ...]:
    problems = {one.message: one for whole in wholes for one in whole.warnings}
    if any(end - start > len("#") for variant in variants for start, end in variant.signs):
        problems[_ENDINGS] = Problem("untranslated", _ENDINGS, choice.span)
    return tuple(problems.values())


def _shared_ends(wholes: list[Translation], has_head: bool, has_tail: bool) -> tuple[int, int]:
    """How many characters at the start, and at the end, can stand outside the choice."""
    texts = [whole.translation for whole in wholes]
    head = _shared_start(texts) if has_head else 0
    tail = _shared_start([text[::-1] for text in texts]) if has_tail else 0
    for whole, text in zip(wholes, texts, strict=True):
        own = [*filter(None, whole.kept), *(sign.span() for sign in re.finditer("#", _without_choices(text)))]
        head = min([head, *(start for start, _ in own)])
        tail = min([tail, *(len(text) - end for _, end in own)])
    while head and not all(text[head - 1].isspace() and _may_cut(text, head) for text in texts):
        head -= 1
    tail = max(0, min([tail, *(len(text) - head - 1 for text in texts)]))
    while tail and not all(text[-tail] in _AFTER_WORD and _may_cut(text, len(text) - tail) for text in texts):
        tail -= 1
    return head, tail


def _shared_start(texts: list[str]) -> int:
    columns = zip(*(text[: 2 * _LONGEST_CONTEXT] for text in texts), strict=False)
    return len(list(takewhile(lambda column: len(set(column)) == 1, columns)))


def _without_choices(text: str) -> str:
    return blanked(text, (choice.span for choice in find_choices(text)), " ")


def _may_cut(text: str, place: int) -> bool:
    """Not within braces, nor between the two ends of a tag."""
    is_in_braces = text.count("{", 0, place) != text.count("}", 0, place)
    return not is_in_braces and not any(first[0] < place < last[1] for first, last in find_pairs(text))
