"""The checks. Each reads a draft beside its source, changes nothing, and names what is wrong.

A fault may bring a fix, which steers the next search. benchmarks/guards.py measures each check by itself.
"""

from collections.abc import Callable, Iterable

from dragoman.translation.guards.candidate import Candidate
from dragoman.translation.guards.checks import completeness, lexicon, measures, scripts, values, words
from dragoman.translation.sentence import Fault

Check = Callable[[Candidate], Iterable[Fault]]

CHECKS: list[Check] = [
    values.added_number,
    values.separators,
    values.numbers_in_words,
    values.times,
    values.dates,
    measures.scales,
    measures.units,
    words.forbidden_words,
    words.acronyms,
    words.placeholder_order,
    scripts.leaked_letters,
    lexicon.names,
    lexicon.non_words,
    lexicon.rare_words,
    completeness.derailment,
    # These pass over a draft that has failed already, since one fault causes another.
    words.negation,
    words.doubled_word,
    words.misfit_joint,
    completeness.placeable_at_the_end,
    completeness.omitted_words,
    completeness.unread_word,
]
