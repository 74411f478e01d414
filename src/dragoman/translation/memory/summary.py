"""How much of a run the memory had a part in, by the bands in which translators reckon their work."""

from collections import Counter

from dragoman.translation.results import Translation

_BANDS = ((1.0, "exact"), (0.9, "90 to 99%"), (0.7, "70 to 89%"), (0.5, "50 to 69%"), (0.0, "under 50%"))
_NO_MATCH = "with no match"


class Summary:
    def __init__(self) -> None:
        self._sentences = Counter[str]()

    def add(self, result: Translation) -> None:
        for best, *_ in result.recalled:
            self._sentences[next(name for least, name in _BANDS if best.similarity >= least)] += 1
        self._sentences[_NO_MATCH] += max(0, len(result.sentences) - len(result.recalled))

    def __bool__(self) -> bool:
        return self._sentences.total() > 0

    def __str__(self) -> str:
        counts = [(self._sentences[name], name) for name in (*(name for _, name in _BANDS), _NO_MATCH)]
        bands = (f"{count:,} {'at ' * name[0].isdigit()}{name}" for count, name in counts if count)
        total = self._sentences.total()
        return f"Memory: of {total:,} sentence{'s' * (total != 1)}, {', '.join(bands)}."
