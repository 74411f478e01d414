"""Matching the items of two versions of a sequence, in time that grows about as their length."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher

Pair = tuple[int, int]

_MOST_COMPARISONS = 10_000  # In one gap. Past it, each item is compared only with those at about its place.
_LONGEST_COMPARED = 400  # Characters.


def common(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Pair]:
    """The places of the equal items that keep their order, by patience diff."""
    pairs: list[Pair] = []
    waiting = [(range(len(old)), range(len(new)))]
    while waiting:
        left, right = waiting.pop()
        for end in (0, -1):
            while left and right and old[left[end]] == new[right[end]]:
                pairs.append((left[end], right[end]))
                left, right = (left[:-1], right[:-1]) if end else (left[1:], right[1:])
        if anchors := left and right and _anchors(old, new, left, right):
            pairs += anchors
            waiting += gaps(anchors, left, right)
    return sorted(pairs)


def gaps(pairs: Sequence[Pair], left: range, right: range) -> Iterator[tuple[range, range]]:
    """The places on each side between one pair and the next, where there are any."""
    i, j = left.start, right.start
    for next_i, next_j in (*pairs, (left.stop, right.stop)):
        if next_i > i or next_j > j:
            yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def predecessors(
    old: Sequence[Hashable],
    new: Sequence[Hashable],
    likeness: Callable[[int, int], float] = lambda i, j: 1.0,
) -> dict[int, int]:
    """For each new item, the place of the old one that it was: the same, moved, or changed where it stands.

    `likeness` compares an old place with a new one in the same gap. With 0, they are never paired.
    """
    pairs = common(old, new)
    found = {j: i for i, j in pairs}
    between = list(gaps(pairs, range(len(old)), range(len(new))))
    left_over = defaultdict[Hashable, deque[int]](deque)
    for i in (i for left, _ in between for i in left):
        left_over[old[i]].append(i)
    for j in (j for _, right in between for j in right):
        if equal := left_over[new[j]]:
            found[j] = equal.popleft()
    taken = set(found.values())
    for left, right in between:
        rest = [i for i in left if i not in taken], [j for j in right if j not in found]
        found |= {j: i for i, j in likeliest(*rest, likeness)}
    return found


def likeliest(left: Sequence[int], right: Sequence[int], likeness: Callable[[int, int], float]) -> list[Pair]:
    """The pairs in order whose likeness has the greatest sum."""
    if len(left) * len(right) > _MOST_COMPARISONS and min(len(left), len(right)) > 1:
        i, j = len(left) // 2, len(right) // 2
        return likeliest(left[:i], right[:j], likeness) + likeliest(left[i:], right[j:], likeness)
    best = [[0.0] * (len(right) + 1) for _ in range(len(left) + 1)]
    is_paired = set()
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1])
            if (alike := likeness(left[i], right[j])) and alike + best[i + 1][j + 1] >= best[i][j]:
                best[i][j] = alike + best[i + 1][j + 1]
                is_paired.add((i, j))
    pairs, i, j = [], 0, 0
    while i < len(left) and j < len(right):
        if (i, j) in is_paired:
            pairs.append((left[i], right[j]))
            i, j = i + 1, j + 1
        else:
            i, j = (i + 1, j) if best[i + 1][j] >= best[i][j + 1] else (i, j + 1)
    return pairs


def similarity(first: str, second: str, least: float = 0.0) -> float:
    """From 0 to 1, by the characters that two texts share in order. Anything below `least` is 0."""
    first, second = (one[:_LONGEST_COMPARED].casefold() for one in (first, second))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return ratio if matcher.quick_ratio() >= least and (ratio := matcher.ratio()) >= least else 0.0


def _anchors(old: Sequence[Hashable], new: Sequence[Hashable], left: range, right: range) -> list[Pair]:
    """The longest rising run of the items that each side has once, or with none such, of nth occurrences."""
    places = defaultdict[Hashable, deque[int]](deque)
    for j in right:
        places[new[j]].append(j)
    counts = Counter(old[i] for i in left)
    candidates = [(i, places[old[i]][0]) for i in left if counts[old[i]] == len(places[old[i]]) == 1]
    candidates = candidates or [(i, places[old[i]].popleft()) for i in left if places[old[i]]]
    ends: list[Pair] = []
    before: dict[Pair, Pair | None] = {}
    for pair in candidates:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        before[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    run, last = [], ends[-1] if ends else None
    while last:
        run.append(last)
        last = before[last]
    return run[::-1]
