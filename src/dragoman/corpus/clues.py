"""Just enough language identification to tell which of two given languages a sentence is in."""

from collections.abc import Callable

import regex
from langcodes import Language

# Frequent words. One listed language is enough, since its words then mark one side and not the other.
_COMMON_WORDS = {
    "en": "the and of is are was you that with this have it for not what they she my his",
    "fr": "le la les des est une un et je vous pas que dans pour avec du il elle nous sur",
    "de": "der die das und ist nicht ein eine ich sie mit den zu auf von für dem wir",
    "es": "el la los las es una un y que por con del para está muy pero lo su yo",
    "pt": "os não uma um é que com para do da em você eu ele ela são muito ao",
    "it": "il la che non una un è di per con sono gli della del ho questo lo più",
    "ca": "el la els les és una un que amb per del això molt però són",
    "ro": "și şi este nu un că cu pentru în pe sunt din să la care",
    "nl": "het een en van ik niet dat zijn met voor op je hij zij wat naar",
    "sv": "och är att det inte jag en ett på som för med har av till",
    "da": "og er at det ikke jeg en et på som til med har af hvad",
    "no": "og er det ikke jeg en et på som til med har av hva å",
    "fi": "ja on ei että hän minä se oli mutta tämä ovat kanssa olen",
    "pl": "nie się jest że na w z jak ale czy tak dla są jestem",
    "cs": "je se že na v jsem není ale jak pro jsou byl co který",
    "hu": "az és nem hogy egy van ez meg volt csak vagy én már",
    "tr": "bir ve bu için değil çok ben ile ne var daha gibi mi",
    "id": "yang dan tidak ini itu saya dengan untuk di dari ada akan",
    "vi": "và của là không có tôi một những được người này trong",
    "sw": "na ya wa kwa ni katika kuwa hii yake sana lakini",
    "ru": "и что это он она как был была его мы вы очень только с",
    "uk": "і що це він вона як був була його ми ви дуже тільки з",
}
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_SCRIPTS = {"Hans": "Han", "Hant": "Han", "Jpan": "Han Hira Kana", "Kore": "Hang", "Aran": "Arab"}


def clue_counter(language: str, rival: str) -> Callable[[str], int]:
    """A function that counts the signs that a text is in `language` and not in `rival`."""
    own, other = _scripts(language), _scripts(rival)
    if own != other and (letters := _letters(own - other)):
        return lambda text: len(letters.findall(text))
    words = _words(language) - _words(rival)
    return lambda text: len(words.intersection(_WORD.findall(text.lower())))


def _scripts(code: str) -> set[str]:
    script = Language.get(code).maximize().script or "Latn"
    return set(_SCRIPTS.get(script, script).split())


def _letters(scripts: set[str]) -> regex.Pattern | None:
    # Latin letters prove little: names and brands keep them, and many languages are also romanised.
    classes = "".join(rf"\p{{Script={script}}}" for script in scripts - {"Latn"})
    try:
        return regex.compile(f"[{classes}]") if classes else None
    except regex.error:  # Not every ISO 15924 code is a Unicode script.
        return None


def _words(code: str) -> set[str]:
    language = code.partition("-")[0]
    return set(_COMMON_WORDS.get("no" if language in ("nb", "nn") else language, "").split())
