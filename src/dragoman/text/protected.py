"""Finding the placeables of a text: numbers, addresses, code and the like, which must not be changed.

Each pattern starts only at the edge of a word, or has a bounded length, so that time stays linear.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import regex

from dragoman.text.numbers import NUMBER
from dragoman.text.placeholders import ANSWERS, CODE, IN_PROSE

_IN_ADDRESS = r"""[^\s<>"“”«»`\ufffc\u3000-\u303f\uff00-\uff65]"""
_STEP = r"[\w.@%+~$*{}-]"
_ASCII_EDGE = r"(?<![A-Za-z0-9_À-ɏ])"  # Chinese puts no space before a number or a Latin word.
_DATE_FIELD = r"(?>[yY]{2,4}|M{1,5}|[EL]{3,4}|Do|[dD]{1,4}|[hH]{1,2}|mm?|ss?|S{2,9})"
_DATE_JOINT = r"(?:[-/.:,\ ]{1,2}|\ ?'\w{1,9}'\ ?|T)"
# A date pattern has a field that is no word, or two that are joined as no words are.
_DATE_SIGN = r"yy|YY|MMM|EEE|LLL|(?:dd|DD|MM|HH|hh)[-/.:][dDMm]|[hH]:mm|mm:ss"
_REST_ROLE = r"(?: (?<!\w) :[\w:-]{1,40}: (?=`) )"  # As in :doc:`install`
_PATTERNS = {
    "code": rf"{_REST_ROLE}? (?:{CODE}) (?: (?<=`) __? (?!\w) )?",
    "url": rf"""{_ASCII_EDGE} (?: [A-Za-z][A-Za-z0-9+]{{1,15}}:// | www\. | mailto: ) {_IN_ADDRESS}+""",
    "email": r"(?<![A-Za-z0-9_.+%À-ɏ-]) [A-Za-z0-9_.+%À-ɏ-]++ @ [A-Za-z0-9À-ɏ-]++ (?:\.[A-Za-z0-9-]++)+",
    "path": rf"""
        (?<![\w/\\.~<}})%-]) (?:
            (?:[A-Za-z]:|%\w++%|\\|\.\.?) \\ (?: {_STEP}++ (?:\ [A-Z(][\w()]*+){{0,3}} \\ )* {_STEP}*
          | (?:~|\.\.?|[A-Za-z]:|\$\w++)? (?: / {_STEP}++ )+ /?
          | [\w.-]++ (?: [/\\] [\w-]++ ){{1,30}} (?: \.[a-z]\w*+ )+
          | [a-z][a-z0-9-]*+ (?: \.[a-z0-9-]{{2,}}+ )+ / {_IN_ADDRESS}*
          | [a-z_.][\w.-]*+ (?: / [\w.-]++ ){{0,30}} / (?![\w/])
        )""",
    "placeholder": IN_PROSE,
    "notation": rf"""
        (?<![\w'’]) (?= (?:{_DATE_FIELD}{_DATE_JOINT}){{0,3}} (?:{_DATE_SIGN}) )
            {_DATE_FIELD} (?:{_DATE_JOINT}?{_DATE_FIELD}){{0,9}}
            (?: (?<=:mm|:ss|SSS)\ ?[aAzZ] )? (?!\w)
      | \[ {_DATE_FIELD} \]
      | (?<!\S) (?=\S{{0,40}}? (?: \[[-=.]-?[A-Za-z] | [A-Za-z][:=]\] )) [^\s`<]{{0,60}}\]\w*+  # [-v]
      | {ANSWERS}
      | (?<![\w*]) \*\.(?:\w++|\*) (?![\w*])""",
    "markup": r"""
        </?[A-Za-z][\w:-]{0,40} (?: (?:\ [^<>\n=]{1,40})?=[^<>\n]{1,500} | \ )? /?> | </?\d{1,2}/?>
      | \[\d{1,4}\} | \{\d{1,4}[\]>] | <\d{1,4}\} | \[/[a-z]{1,20}\]  # The codes of CAT tools and games.
      | \\[A-Za-z]{1,2}\[\w{1,9}\] | §(?:[a-fk-or]|\d(?=[A-Za-z]{2})) | &&
      | &(?:[A-Za-z]{2,10}|\#\d{1,7}|\#x[0-9A-Fa-f]{1,6}); | (?:\\[nrt])++ | \x1b\[[\d;]{0,20}m
      | (?: \{\w{1,60},\ ?(?:plural|select|selectordinal),\ ?(?:offset:\d\ )? | \}\ ? )  # An ICU message.
            =?\w{1,30}\ ?\{\#? | \}\}+""",
    "identifier": rf"""
        {_ASCII_EDGE} (?:
            (?<![@\#-]) (?: [@\#][A-Za-z_]\w*+ | --[a-z][\w-]*+ (?:=\S*\w)? | (?<!\S)-[a-zA-Z]\b )
          | (?<![.:]) [A-Za-z_][A-Za-z\d_]*+ (?: (?:\.|::)[A-Za-z\d_]++ ){{0,9}} \(\)
          | (?<![.-]) [A-Za-z0-9_-]{{2,}}+
                (?: \.[a-z][a-z0-9_]++ | \.[a-z][A-Z]\w*+ | (?<=[a-z])\.[ch]\b )++ (?![A-Z])
          | (?<![^\s(]) \.[a-z]{{2,}}+
          | (?<![.\d]) \d{{1,3}} (?:\.\d{{1,3}}){{3}} (?::\d++)? (?![.,]?\d)
          | (?<![.\d]) \d{{1,4}} (?:\.\d{{1,4}}){{1,3}} (?<!\.\d{{3}}) (?:\.\d++)++ (?::\d++)?
          | (?<!-) (?: [A-Z]++- ){{1,4}} \d[A-Z\d]*+ (?: [-.][A-Z]*+\d[A-Z\d]*+ | -[A-Z]++\b )*+ (?![a-z])
          | (?: \d*+[A-Za-z]++\d (?<!\dh\d) | [A-Za-z\d]*+_++[A-Za-z\d] | [a-z]++[A-Z] ) [A-Za-z\d_]*+
                (?: [-.:/][A-Za-z]*+\d[A-Za-z\d]*+ | -[A-Z]++\b )*+
          | [\da-f]{{8}} (?:-[\da-f]{{4}}){{3}} -[\da-f]{{12}}
          | (?<![\d.,]) (?! \d{{1,3}}(?:\ \d{{3}})++(?!\ ?\d) ) \+?\d++ (?: [\ /-]\d++ ){{2,}}+ (?![.,:]\d)
          | (?<![$€£¥.,]) \d++[A-Z]\b
        ) (?![À-ÖØ-öø-ɏ])""",
    "emoji": r"[\d\#*]\ufe0f?\u20e3",  # Keycaps. The others need Unicode properties, which `re` lacks.
    "number": NUMBER,
}
_ONLY_WORDS = re.compile(
    r"(?:(?:[A-Z]*+[a-z]*+)(?:[ ,;!?'\")]++|\((?!\))|[.:-](?!\S)|(?<=\w)-(?=\w)))*+[A-Z]*[a-z]*"
)
_BRACKETS = {")": "(", "]": "[", "}": "{"}


class Placeable(NamedTuple):
    """Translators' word for a part of a sentence that is not translated, only put in the right place."""

    start: int
    end: int
    kind: str
    text: str
    """What must stand for it in the translation."""
    also: tuple[str, ...] = ()
    """For a glossary's term, its other forms, which will do if the model writes one."""
    choices: tuple[str, ...] = ()
    """Those of them that may be written in place of `text`, where the source does not tell which is right."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    def moved(self, distance: int) -> "Placeable":
        return self._replace(start=self.start + distance, end=self.end + distance)


def find_protected(text: str) -> list[Placeable]:
    """The placeables in order. None overlaps another."""
    # Most short sentences, which are thus spared the compiling of the patterns.
    if _ONLY_WORDS.fullmatch(text) and not re.search(f"{_DATE_SIGN}|y or n", text):
        return []
    placeables, position = [], 0
    for placeable in _written_placeables(text):
        placeables += [*_emoji(text, position, placeable.start), placeable]
        position = placeable.end
    return [*placeables, *_emoji(text, position, len(text))]


def _written_placeables(text: str) -> Iterator[Placeable]:
    for match in _pattern().finditer(text):
        kind = str(match.lastgroup)
        found = _without_punctuation(match[0]) if kind in ("url", "path") else match[0]
        yield Placeable(match.start(), match.start() + len(found), kind, found)


def _without_punctuation(address: str) -> str:
    """Leaves to the sentence its full stop, and a bracket that the address did not open."""
    unopened = {close: address.count(close) - address.count(open) for close, open in _BRACKETS.items()}
    end = len(address)
    while end > 1 and (address[end - 1] in ".,;:!?'’…" or unopened.get(address[end - 1], 0) > 0):
        end -= 1
        if address[end] in unopened:
            unopened[address[end]] -= 1
    return address[:end]


def _emoji(text: str, start: int, end: int) -> Iterator[Placeable]:
    if not text[start:end].isascii():
        for match in _emoji_pattern().finditer(text, start, end):
            yield Placeable(match.start(), match.end(), "emoji", match[0])


@cache
def _pattern() -> re.Pattern[str]:
    kinds = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _PATTERNS.items())
    return re.compile(rf"(?=\S)(?:{kinds})", re.VERBOSE)


@cache
def _emoji_pattern() -> regex.Pattern[str]:
    first = r"\p{Extended_Pictographic}\p{Regional_Indicator}"
    return regex.compile(rf"[{first}][{first}\p{{Emoji_Modifier}}\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]*")
