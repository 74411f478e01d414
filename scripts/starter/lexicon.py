"""Starter's lexicon: the words of all its text, and the translations that word links agree on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from random import Random
from typing import Literal

import regex
from word_forms import is_listed, other_forms

from dragoman.languages import facts
from dragoman.models.lexicon import Lexicon
from dragoman.text.words import stem
from dragoman.training.data.augmentation.fragments import find_fragments

Pairs = Sequence[tuple[str, str]]
Links = Counter[tuple[str, str]]

_LANGUAGES = ("en", "fr")
_WORD = regex.compile(r"\p{L}+")
# A word that opens a sentence or a quotation has a capital whatever it is.
_INNER_WORD = regex.compile(r"\b\p{Ll}\p{L}*|(?<=[\p{L},] |\p{L}['-])\p{L}+")
_NOUN = regex.compile(r"\b(le|la|une?|du|au|cet?|cette) (\p{Ll}+)", regex.IGNORECASE)
_ENOUGH_USES = 16  # Of a word, to link it by.
_LONGEST = 35  # Words.
_LEAST_LINKS = 2  # One may be a slip.
_LEAST_SHARE = 0.35  # Of a word's links, for its usual translation.
_MOST_KEPT_SHARE = 0.15  # A word that translators keep more often than this needs no translation.
_SHARED_LINKS = 5  # A word of both languages that is kept so often may be right as it is: "section".
_MOST_USES = 100  # Of a word, to judge it by.
_PLAIN_SHARE = 0.65  # Lower, the guards begin to replace good synonyms.
_STEM = 5  # Letters. The forms of one word pool their links.
_SHORTEST = 3  # Letters.


def linked_words(corpus: Pairs) -> Links:
    return find_fragments(list(_covering(corpus)), Random(1)).words


def lexicon(
    corpus: Pairs, links: Links, written: Pairs, synonyms: Pairs, unpaired: Sequence[Sequence[str]] = ((), ())
) -> Lexicon:
    """A written entry overrules the links, which overrule a synonym and a form that was made by rule.

    The unpaired lines of each language only show which words there are.
    """
    derived = [*synonyms, *(form for pair in (*written, *synonyms) for form in other_forms(*pair))]
    words = {
        language: _usual_forms(chain((pair[side] for pair in corpus), unpaired[side]))
        | {word for pair in (*written, *derived) for word in _written_words(pair[side])}
        for side, language in enumerate(_LANGUAGES)
    }
    translations, plain = {}, {}
    for step in (1, -1):
        source, target = _LANGUAGES[::step]
        found = _usual_translations((pair[::step], count) for pair, count in links.items())
        table = dict(pair[::step] for pair in reversed(derived))
        table |= {word: one for word, one in found if is_listed(one, target) or one.istitle()}
        table |= dict(pair[::step] for pair in reversed(written))
        table = {
            word: table[word]
            for word in sorted(table.keys() & words[source])
            if len(word) >= _SHORTEST and word != table[word]
            if not (is_listed(word, target) and links[word, word] >= _SHARED_LINKS)
        }
        trusted = {pair[::step] for pair in (*written, *derived)}
        shares = usual_shares(table, (pair[::step] for pair in corpus), trusted)
        sure = {word for word, share in shares.items() if share >= _PLAIN_SHARE}
        translations[source] = {
            target: {word: table[word] for word in table if word.islower() or word in sure}
        }
        plain[source] = {target: sorted(filter(str.islower, sure))}
    listed = {language: sorted(own) for language, own in words.items()}
    nouns = {one.split()[0] for one in translations["en"]["fr"].values()}
    genders = {"fr": _genders((french for _, french in corpus), nouns)}
    return Lexicon(words=listed, translations=translations, plain=plain, genders=genders)


def usual_shares(
    table: dict[str, str], corpus: Iterable[tuple[str, ...]], trusted: set[tuple[str, ...]]
) -> dict[str, float]:
    """How often each word's sentences have its usual translation. A written one starts with two such uses."""
    hits = Counter({word: 2 * ((word, usual) in trusted) for word, usual in table.items()})
    uses = Counter({word: max(1, count) for word, count in hits.items()})
    for source, target in corpus:
        for word in _WORD.findall(source):
            if word in table and uses[word] < _MOST_USES:
                uses[word] += 1
                hits[word] += stem(table[word].lower()) in target.lower()
    return {word: hits[word] / uses[word] for word in table}


def _genders(french: Iterable[str], wanted: set[str]) -> dict[str, Literal[1, -1]]:
    """By the articles that each word mostly has."""
    balance = Counter[str]()
    for (article, word), count in Counter(one for line in french for one in _NOUN.findall(line)).items():
        balance[word] += count * (-1 if article.lower() in facts("fr").words("feminine_articles") else 1)
    return {word: 1 if balance[word] > 0 else -1 for word in sorted(wanted) if balance[word]}


def _written_words(entry: str) -> list[str]:
    return (_WORD if entry.islower() else _INNER_WORD).findall(entry)


def _covering(corpus: Pairs) -> Iterator[tuple[str, str]]:
    """Linking takes long, so a pair is taken only if it has a word that those before it were short of."""
    taken = Counter[str](), Counter[str]()
    for pair in corpus:
        sides = list(zip(taken, map(_INNER_WORD.findall, pair), strict=True))
        is_needed = any(seen[word] < _ENOUGH_USES for seen, words in sides for word in words)
        if is_needed and len(sides[1][1]) <= _LONGEST:
            for seen, words in sides:
                seen.update(words)
            yield pair


def _usual_forms(lines: Iterable[str]) -> set[str]:
    """A word may be both ordinary and a name, as rose is. One use alone may be a misprint."""
    uses = Counter(word for line in lines for word in _INNER_WORD.findall(line))
    return {
        word
        for word, count in uses.items()
        if (word.islower() and count >= max(2, uses[word.capitalize()] / 3))
        or (word.istitle() and count >= max(2, uses[word.lower()] / 10))
    }


def _usual_translations(links: Iterable[tuple[tuple[str, ...], int]]) -> Iterator[tuple[str, str]]:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, counterpart), count in links:
        found[word][counterpart] += count
    for word, counts in found.items():
        stems = Counter[str]()
        for counterpart, count in counts.items():
            stems[counterpart[:_STEM]] += count
        (commonest, count), total = stems.most_common(1)[0], counts.total()
        usual = next(one for one, _ in counts.most_common() if one[:_STEM] == commonest)
        if count >= max(_LEAST_LINKS, _LEAST_SHARE * total) and counts[word] <= _MOST_KEPT_SHARE * total:
            yield word, usual
