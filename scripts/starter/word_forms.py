"""The regular forms of a word and of its translation: plurals, feminines and participles."""

from collections.abc import Iterator

from dragoman.text.word_lists import all_words

# For each English ending, the French endings that give way and those that take their place.
_VERB = {
    "": [("er", "ez"), ("er", "ent"), ("ir", "issez")],
    "s": [("er", "e"), ("ir", "it")],
    "ed": [("er", end) for end in ("é", "ée", "és", "ées", "a", "ait", "aient")]
    + [("ir", "i"), ("ir", "ie")],
    "ing": [("er", "er"), ("er", "ant"), ("ir", "ir"), ("ir", "issant")],
}
_FEMININE = [("eux", "euse"), ("if", "ive"), ("el", "elle"), ("ien", "ienne"), ("ier", "ière")]
_FEMININE += [(end, end + "e") for end in ("é", "ant", "ent", "al", "u", "in")]
_PLURAL = [("", "s"), ("au", "aux"), ("eu", "eux"), ("al", "aux")]


def other_forms(english: str, french: str) -> Iterator[tuple[str, str]]:
    """Only those that the word lists have on both sides."""
    if not english.isalpha() or not french.isalpha() or not english.islower():
        return
    if _french(french, [("er", "ons"), ("ger", "geons"), ("cer", "çons"), ("ir", "issons")]):
        for ending, changes in _VERB.items():
            yield from (
                (one, other) for one in _english(english, ending) for other in _french(french, changes)
            )
        return
    feminine = _french(french, _FEMININE)
    yield from ((english, one) for one in feminine)
    plural = next(iter(_english(english, "s")), english)  # An adjective has none.
    yield from ((plural, one) for singular in (french, *feminine) for one in _french(singular, _PLURAL))


def is_listed(word: str, language: str) -> bool:
    return word.lower().replace("œ", "oe") in all_words(language)


def _english(word: str, ending: str) -> list[str]:
    if ending == "s":
        stems = [word + "e"] if word.endswith(("s", "x", "ch", "sh")) else [word, word[:-1] + "ie"]
    else:
        stems = [word + word[-1], word.removesuffix("e"), word[:-1] + "i"] if ending else [word]
    return [stem + ending for stem in stems if is_listed(stem + ending, "en")][:1]


def _french(word: str, changes: list[tuple[str, str]]) -> list[str]:
    forms = (word.removesuffix(old) + new for old, new in changes if word.endswith(old))
    return [form for form in forms if is_listed(form, "fr")]
