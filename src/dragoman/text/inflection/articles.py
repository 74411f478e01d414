"""The little words before a noun that change with its gender, its number or its first sound."""

import re
from collections.abc import Iterator
from functools import cache
from unicodedata import normalize

from dragoman.text.rewriting import Edit

# One meaning in each group. `_` stands for a space.
_GROUPS = {
    "en": "a an",
    "fr": """du de_la de_l' des | au à_la à_l' aux | le la l' les | un une | ce cet cette ces | mon ma mes
        | ton ta tes | son sa ses | notre nos | votre vos | leur leurs | aucun aucune | quel quelle
        | de d' | que qu'""",
    "es": """del de_la de_los de_las | al a_la a_los a_las | el la los las | un una unos unas
        | este esta estos estas | ese esa esos esas | su sus | nuestro nuestra nuestros nuestras""",
    "pt": """o a os as | um uma | do da dos das | no na nos nas | ao à aos às | pelo pela pelos pelas
        | este esta estes estas | seu sua seus suas""",
    "it": """il lo la l' i gli le | un uno una un' | del dello della dell' dei degli delle
        | al allo alla all' ai agli alle | nel nello nella nell' nei negli nelle
        | questo questa questi queste""",
    "de": """der die das den dem des | ein eine einen einem einer eines | im in_der | zum zur | vom von_der
        | dieser diese dieses diesen diesem | kein keine keinen keinem keiner keines""",
    "nl": "de het | deze dit",
}
_BEFORE_VOWEL = {"en": ("an",), "fr": ("cet",)}
_BEFORE_CONSONANT = {
    "en": ("a",),
    "fr": ("le", "la", "du", "de la", "au", "à la", "ce", "ma", "ta", "sa", "de", "que"),
    "it": ("il", "lo", "la", "del", "dello", "della", "al", "allo", "alla", "nel", "nello", "nella", "una"),
}
# The endings that mostly tell a noun's gender, the longest counting, and the articles that show it.
_ENDINGS = {
    "fr": (
        "- age isme ège ème ome ôme aume ogue iste aire oire ice cle ble tre cre gre vre phone scope mètre",
        "e ion té tié aison trice",
    ),
    "es": ("- ma ema", "a ción sión dad tad tud umbre"),
    "pt": ("- ema", "a ção são dade gem tude"),
    "it": ("o ore ema", "a zione sione tà trice"),
    "de": ("er ling ismus or ant ent chen lein um ment", "e ung heit keit schaft ion tät ur ik enz anz ei"),
}
_GENDERED = {
    "fr": ("le un du au ce cet mon ton son aucun quel", "la une de_la à_la cette ma ta sa aucune quelle"),
    "es": ("el los un unos del al de_los a_los este ese", "la las una unas de_la a_la de_las a_las esta esa"),
    "pt": ("o os um do dos no nos ao aos pelo este seu", "a as uma da das na nas à às pela esta sua"),
    "it": ("il lo i gli un uno del al nel questo", "la le una un' della alla nella questa"),
    "de": ("ein einen einem eines das dem des im zum vom", "eine einer zur in_der von_der"),
}
_EITHER_SOUND = {"en": "hu", "fr": "hy", "it": "h"}  # An hour, a house; l'homme, le hibou.


def other_articles(text: str, start: int, language: str) -> Iterator[Edit]:
    """The edits that give the word at `start` each article that could fit it, its present one included."""
    for group in _groups(language):
        either = "|".join(re.escape(one).replace("'", "['’]") for one in sorted(group, key=len, reverse=True))
        if found := re.search(rf"(?<![\w'’])(?:{either}) ?$", text[:start], re.IGNORECASE):
            if not found[0].endswith((" ", "'", "’")):
                continue
            for article in group:
                if _suits(article, text[start:], language):
                    cased = article[0].upper() + article[1:] if found[0][0].isupper() else article
                    yield Edit(found.start(), start, cased if cased.endswith("'") else cased + " ")
            return


def suits_ending(article: str, noun: str, language: str) -> int:
    """1 if the article has the gender that the noun's ending suggests, -1 if the other, and else 0."""
    noun = noun.lower() if language == "de" else noun.lower().removesuffix("s")
    lengths = [
        max((len(end) for end in endings.replace("-", "").split(" ") if noun.endswith(end)), default=-1)
        for endings in _ENDINGS.get(language, ("", ""))
    ]
    return gender_shown(article, language) * ((lengths[0] > lengths[1]) - (lengths[0] < lengths[1]))


def gender_shown(article: str, language: str) -> int:
    """1 for masculine, -1 for feminine, and 0 if the article shows none."""
    masculine, feminine = (
        article.strip().lower().replace(" ", "_") in some.split()
        for some in _GENDERED.get(language, ("", ""))
    )
    return masculine - feminine


@cache
def _groups(language: str) -> list[list[str]]:
    groups = filter(None, _GROUPS.get(language, "").split("|"))
    return [[word.replace("_", " ") for word in group.split()] for group in groups]


def _suits(article: str, word: str, language: str) -> bool:
    letter = normalize("NFD", word)[0].lower()
    if letter in _EITHER_SOUND.get(language, "") or not letter.isalpha() or word[:2].isupper():
        return True
    if letter in "aeiouœæ":
        return article not in _BEFORE_CONSONANT.get(language, ())
    return not article.endswith("'") and article not in _BEFORE_VOWEL.get(language, ())
