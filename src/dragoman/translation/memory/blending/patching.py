"""A match's translation with the draft's words wherever the two sources differ."""

from collections import defaultdict
from itertools import pairwise

from dragoman.translation.memory.blending.comparing import Change
from dragoman.translation.memory.blending.wordings import Token, Wording

_LOOSE = 2  # Unlinked words, such as "de la", that may come along before a new word.


def patched(match: Wording, changes: list[Change], draft: Wording) -> list[Wording]:
    """Two of them if the draft has loose words before a new one, since they may belong to it or not."""
    gone = {token.place for token in match.tokens if token.is_stale}
    for first, last in pairwise(sorted(gone)):
        if not any(token.sources for token in match.tokens[first + 1 : last]):
            gone.update(range(first, last))
    variants = [_patched(match, changes, gone, draft, loose) for loose in (0, _LOOSE)]
    return variants[: 1 + (variants[0].tokens != variants[1].tokens)]


def _patched(match: Wording, changes: list[Change], gone: set[int], draft: Wording, loose: int) -> Wording:
    added: dict[int, list[Token]] = defaultdict(list)
    context, gone, used = list(match.context), set(gone), set[int]()
    for change in changes:
        runs = _runs_saying(change.new, draft.tokens, used)
        if loose == 0 and len(change.new) == 1 and not change.stale:  # It may be an article that is there.
            runs = [run for run in runs if not _is_there(draft.tokens[slice(*run)], match.tokens)]
        for number, (start, end) in enumerate(runs):
            is_replacing = change.stale and (number == 0 or len(runs) > 2)
            place = change.stale[0] if is_replacing else _place_beside(start, end, draft.tokens, match.tokens)
            if place is None:
                break
            first = start - _loose_before(start, draft.tokens, loose)
            added[place] += draft.tokens[first:end]
            if is_replacing:
                gone.update(range(place - _loose_before(place, match.tokens, loose), place))
        else:
            context[change.new.start : change.new.stop] = [0.0] * len(change.new)
    tokens = []
    for place in range(len(match.tokens) + 1):
        tokens += added[place]
        tokens += match.tokens[place : place + 1] if place not in gone else []
    return Wording(tokens, context, match.similarity)


def _runs_saying(new: range, tokens: list[Token], used: set[int]) -> list[tuple[int, int]]:
    """The stretches of the draft for these source words, with the loose words within them."""
    runs: list[tuple[int, int]] = []
    is_open = False
    for token in (token for token in tokens if token.sources):
        is_own = token.place not in used and any(source in new for source in token.sources)
        if is_own:
            used.add(token.place)
            runs.append((runs.pop()[0] if is_open else token.place, token.place + 1))
        is_open = is_own
    return runs


def _is_there(new: list[Token], match: list[Token]) -> bool:
    return len(new) == 1 and new[0].word.is_little and any(token.id == new[0].id for token in match)


def _place_beside(start: int, end: int, draft: list[Token], match: list[Token]) -> int | None:
    """After what precedes these words in the draft, or else before what follows them."""
    if not any(token.sources for token in draft[:start]):
        return 0
    if draft[start].word.is_stop and not any(token.sources for token in draft[end:]):
        return len(match)
    for neighbours, side in ((reversed(draft[:start]), 1), (iter(draft[end:]), 0)):
        sources = next((set(token.sources) for token in neighbours if token.sources), set[int]())
        if places := [token.place for token in match if sources.intersection(token.sources)]:
            return places[-1] + 1 if side else places[0]
    return None


def _loose_before(place: int, tokens: list[Token], most: int) -> int:
    count = 0
    while count < min(most, place) and not (
        tokens[place - count - 1].sources or tokens[place - count - 1].is_stale
    ):
        count += 1
    return count
