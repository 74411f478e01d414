"""Telling which single-byte code page a text is in, from the letters that its languages write."""

import codecs
import re
from collections.abc import Sequence

from dragoman.text.languages import matches

# The code pages of each language, Windows's first, and the letters beyond ASCII that it commonly writes.
_WESTERN, _CENTRAL = "cp1252 mac-roman cp850", "cp1250 iso8859-2 cp852"
_ALPHABETS = {
    "en": (_WESTERN, "éèêëàâáäãåçíïñóôöøúü"),  # In names and loanwords.
    "fr br wo ht": (_WESTERN, "àâæçéèêëîïôòœùûüñ"),
    "de lb": (_WESTERN, "äöüßéë"),
    "es gl eu ca oc": (_WESTERN, "áéíóúüñçàèòï"),
    "pt": (_WESTERN, "áâãàçéêíóôõúü"),
    "it gd": (_WESTERN, "àèéìòù"),
    "nl af sq": (_WESTERN, "éèêëïöüóç"),
    "da no nn sv fi": (_WESTERN, "æøåäöé"),
    "is fo": (_WESTERN, "áðéíóúýþæöø"),
    "cs sk": (_CENTRAL, "áäčďéěíĺľňóôřšťúůýž"),
    "pl": (_CENTRAL, "ąćęłńóśźż"),
    "hu": (_CENTRAL, "áéíóöőúüű"),
    "ro": (_CENTRAL, "ăâîşţ"),
    "hr bs sl sr": (_CENTRAL, "čćđšž"),
    "tr az": ("cp1254", "çğıİöşüâî"),
    "lt": ("cp1257", "ąčęėįšųūž"),
    "lv": ("cp1257", "āčēģīķļņšūž"),
    "et": ("cp1257", "äõöüšž"),
    "vi": ("cp1258", "àáâăèéêíóôơùúưđ\u0300\u0301\u0303\u0309\u0323"),
    "ru uk be bg mk sr": ("cp1251 koi8-r cp866", "а-џґ"),
    "el": ("cp1253 iso8859-7", "ΐά-ώ"),
    "he yi": ("cp1255", "\u05b0-\u05f4"),
    "ar fa ur": ("cp1256 iso8859-6", "\u060c-\u06d2\u200c"),
    "th": ("cp874", "\u0e01-\u0e5b"),
    "ja": ("cp932 euc_jp", "\u3000-\u30ff\u4e00-\u9fff\uff01-\uff5e"),
    "zh yue": ("gb18030 cp950", "\u3000-\u303f\u4e00-\u9fff\uff01-\uff5e"),
    "ko": ("cp949", "\uac00-\ud7a3"),
}
_PUNCTUATION = "\xa0«»‘’“”„–—…€£°©®™§·•¿¡ºª№×½²"
_LATIN, _OTHER = "[A-Za-zÀ-ÖØ-öø-ž]", "[\u0370-\u06ff]"
# What wrong code pages make: runs of accents, two scripts or a capital inside a word, a sign inside one.
_GARBLED = re.compile(
    f"[À-ž]{{5}}|[ÂÃ]\\W|[A-Za-z]{_OTHER}|{_OTHER}[A-Za-z]|[a-zß-öø-ÿа-яά-ώ][À-ÖØ-ÞА-ЯΑ-Ω]"
    f"|{_LATIN}[«»“”„€£°©®™§•¿¡№×½²]{_LATIN}|[a-z][\u0e01-\u0e5b\u4e00-\ud7a3][a-z]"
)


def likely_code_pages(sample: bytes, languages: Sequence[str]) -> list[str]:
    """The code pages that best turn the bytes into the spelling of one language, one for each reading.

    Statistics alone take French for Czech on a short file, so they only break ties between scripts.
    """
    sample = b"\n".join(line for line in sample.split(b"\n") if not line.isascii())[:30_000]
    is_scant = sum(byte > 127 for byte in sample) < 3  # Some rare page would fit any stray byte.
    alphabets = _alphabets(languages)
    ranks: dict[str, tuple[float, bool]] = {}
    for pages, letters in alphabets or _ALPHABETS.values():
        for place, page in enumerate(pages.split()[: 1 if is_scant else None]):
            rank = (_fit(sample, page, letters), place == 0)
            ranks[page] = max(rank, ranks.get(page, rank))
    best = max(ranks.values())
    if not alphabets and re.search(rb"[\x80-\xff]{5}", sample):
        best = (best[0] - 0.1, False)  # Russian bytes are nearly all Greek letters too, and Arabic ones.
    readings: dict[str, str] = {}
    for page in (page for page, rank in ranks.items() if rank >= best and rank[0] >= 0.75):
        readings.setdefault(sample.decode(page, "replace"), page)
    tied = list(readings.values())
    return _most_coherent(sample, tied) if len(tied) > 1 else tied


def _alphabets(languages: Sequence[str]) -> list[tuple[str, str]]:
    """Those of the languages at hand, or none if one of them is not listed."""
    found = [
        [entry for codes, entry in _ALPHABETS.items() if any(matches(code, wanted) for code in codes.split())]
        for wanted in languages
    ]
    if not all(found):
        return []
    entries = [entry for group in found for entry in group]
    own = [entry for entry in entries if entry != _ALPHABETS["en"]] or entries
    letters = "".join(letters for _, letters in own)
    return [(pages, letters) for pages, _ in own]


def _fit(sample: bytes, page: str, letters: str) -> float:
    """The share of the characters beyond ASCII that look right."""
    try:
        text = codecs.getincrementaldecoder(page)().decode(sample)
    except UnicodeDecodeError:
        return 0
    beyond_ascii = re.sub("[\0-\x7f]+", "", text)
    strange = re.sub(f"(?i)[{letters}{_PUNCTUATION}]+", "", beyond_ascii)
    return 1 - (len(strange) + 2 * len(_GARBLED.findall(text))) / max(1, len(beyond_ascii))


def _most_coherent(sample: bytes, pages: list[str]) -> list[str]:
    """The one page whose letter frequencies are clearly those of a language, or else all of them."""
    from charset_normalizer import from_bytes

    words = b" ".join(word for word in re.split(rb"[\s,;]+", sample) if not word.isascii())
    scores = {}
    for page in pages:
        guess = from_bytes(words, cp_isolation=[page], enable_fallback=False).best()
        scores[page] = guess.coherence - guess.chaos if guess else -1
    first, second, *_ = sorted(pages, key=lambda page: -scores[page])
    return [first] if scores[first] > max(0.2, scores[second] + 0.1) else pages
