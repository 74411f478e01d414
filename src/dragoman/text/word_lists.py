"""The words of a language: its commonest few, and pyspellchecker's lists, counted in subtitles.

A list takes up to a second to load, so it is asked only what nothing else can tell.
"""

from collections.abc import Mapping
from functools import lru_cache

from dragoman.text.locales import base_language

# Few sentences do without all of their language's commonest words.
COMMON_WORDS = {
    language: frozenset(words.split())
    for language, words in {
        "en": """the a an of to and in is are was were be it that this for on with as at by from you i we he
            she they not have has had do does will can my your his her or but what how no me so if
            all s t""",
        "fr": """le la les l un une des de du d et est sont à au aux en que qu qui ne n pas je j tu il
            elle nous vous ils on ce c cette ces dans pour sur avec par mon ma votre se s a ont y
            ou mais très""",
        "de": """der die das den dem des ein eine einen einem und ist sind war nicht ich du er sie es wir
            ihr zu mit von für auf im in an am aus bei nach hat habe haben wird werden kein keine
            auch wie was""",
        "es": "el la los las un una de del y es son está en que no se por para con su al lo yo me muy pero a",
        "it": "il lo la i gli le un una di del della e è sono in che non si per con su al mi ho ha ma a",
        "pt": "o a os as um uma de do da dos e é são está em no na que não se por para com eu você mas",
        "nl": "de het een van en is zijn was niet ik je hij ze we te met voor op in aan dat die heeft maar",
        "ro": "un o de la în și şi este sunt nu se pe cu că din pentru care mai am a au eu",
    }.items()
}
SHORT_WORD = 4  # Letters.
_EVERYDAY = 2000  # Occurrences. Few names have as many.


@lru_cache(maxsize=16)
def plain_words(language: str | None) -> frozenset[str]:
    """All the short words, and the longer ones in everyday use. Empty for a language that has no list."""
    counts = _counts(language).items()
    return frozenset(word for word, count in counts if len(word) <= SHORT_WORD or count >= _EVERYDAY)


def accented_words(language: str | None) -> list[str]:
    """The words with a letter beyond ASCII, the commonest first. The French list spells œ as oe."""
    counts = _counts(language)
    words = {word: count for word, count in counts.items() if not word.isascii()}
    if base_language(language) == "fr":
        words |= {word.replace("oe", "œ"): count for word, count in counts.items() if "oe" in word}
    # Copies, since the list's own strings lie scattered and would keep all of its memory in use.
    return "\n".join(sorted(words, key=lambda word: -words[word])).splitlines()


@lru_cache(maxsize=4)
def all_words(language: str | None) -> frozenset[str]:
    return frozenset(_counts(language))


def _counts(language: str | None) -> Mapping[str, int]:
    from spellchecker import SpellChecker

    if base_language(language) not in SpellChecker.languages():
        return {}
    return SpellChecker(language=base_language(language)).word_frequency.dictionary
