"""Translators whose every move is known, for testing what documents do with a translation."""

import codecs
import random
from dataclasses import replace

import regex

from dragoman.alignment.links import Link
from dragoman.documents.translate import translate_document
from dragoman.formats.document import Original
from dragoman.translation.options import Options
from dragoman.translation.results import Translation

_WORD = regex.compile(r"\w+|\S")
_SENTENCE = regex.compile(r"\S.*?(?:[.!?](?= )|(?=[ ]*$))", regex.MULTILINE)


class Identity:
    """Returns its input. Subclasses change the words, their order or the links."""

    def __init__(self, source_language="en", target_language="fr"):
        self.source_language, self.target_language = source_language, target_language
        self.seen, self.aligned, self.options = [], [], None

    route = ("identity",)

    def word(self, word):
        return word

    def order(self, count):
        return range(count)

    def links(self, links):
        return links

    def kept(self, spans):
        return spans

    def translate_with(self, passages, options):
        self.options = options
        for passage in passages:
            self.seen.append(passage.text)
            if options.align:
                self.aligned.append(passage.text)
            yield self._translate(passage, options.align)

    def _translate(self, passage, align):
        source, target, links, sentences = passage.text, "", [], []
        keep, position = dict(passage.keep), 0
        masked = list(source)
        for start, end in passage.keep:
            masked[start:end] = "_" * (end - start)
        for sentence in _SENTENCE.finditer("".join(masked)):
            target += source[position : sentence.start()]
            words, start = _words(source, sentence.span(), keep), len(target)
            order = list(self.order(len(words)))
            for place, index in enumerate(order):
                if place:
                    target += source[words[place - 1][1] : words[place][0]] if order == sorted(order) else " "
                word = source[slice(*words[index])]
                word = word if words[index][0] in keep else self.word(word)
                links.append(Link(words[index], (len(target), len(target) + len(word))))
                target += word
            sentences.append(Link(sentence.span(), (start, len(target))))
            position = sentence.end()
        landed = {link.source: link.target for link in links}
        return Translation(
            source,
            target + source[position:],
            alignment=tuple(self.links(links)) if align else None,
            sentences=tuple(sentences),
            kept=tuple(self.kept([landed[span] for span in passage.keep])),
        )


def _words(source, span, keep):
    words, position = [], span[0]
    while match := _WORD.search(source, position, span[1]):
        start = match.start()
        position = keep.get(start) or next(
            (n for n in range(start + 1, match.end()) if n in keep), match.end()
        )
        words.append((start, position))
    return words


def rot13(text):
    return codecs.encode(text, "rot13")


class Cipher(Identity):
    """Changes every word and moves none, so that the right output is known to the byte."""

    def word(self, word):
        return rot13(word)


class Shouting(Identity):
    def word(self, word):
        return word.upper()


class Reversing(Identity):
    """Reverses each sentence, and says so in its links."""

    def order(self, count):
        return reversed(range(count))


class Careless(Identity):
    """Shuffles the words, gives few and wrong links, and loses what it should keep."""

    def __init__(self, seed=0):
        super().__init__()
        self.random = random.Random(seed)

    def word(self, word):
        return word + "x"

    def order(self, count):
        return self.random.sample(range(count), count)

    def links(self, links):
        chosen = [link for link in links if self.random.random() < 0.5]
        return [Link(link.source, self.random.choice(links).target, self.random.random()) for link in chosen]

    def _translate(self, passage, align):
        result = super()._translate(passage, align)
        kept = tuple(span if self.random.random() < 0.5 else None for span in result.kept)
        text = list(result.translation)
        for start, end in set(result.kept) - set(kept):
            text[start:end] = "z" * (end - start)
        return replace(result, translation="".join(text), kept=kept)


class Scripted(Identity):
    """Gives one translation for any text. Links are "0-1" or "0-1:0.4", counting words and signs."""

    def __init__(self, translation, links="", **languages):
        super().__init__(**languages)
        self.translation, self.pharaoh = translation, links

    def _translate(self, passage, align):
        ours, theirs = ([m.span() for m in _WORD.finditer(t)] for t in (passage.text, self.translation))
        parts = regex.findall(r"(\d+)-(\d+)(?::([\d.]+))?", self.pharaoh)
        links = tuple(Link(ours[int(i)], theirs[int(j)], float(weight or 1)) for i, j, weight in parts)
        kept, rest = [], self.translation
        for span in passage.keep:
            piece = passage.text[slice(*span)]
            start = rest.find(piece)
            kept.append((start, start + len(piece)) if start >= 0 else None)
            rest = rest.replace(piece, "\0" * len(piece), 1)
        return Translation(
            passage.text, self.translation, alignment=links if align else None, kept=tuple(kept)
        )


def translate_bytes(translator, data, name, format=None, encoding=None):
    return translate_document(translator, Original(data, name, format, encoding), Options())


def through(translator, text, format):
    """A document's text, translated."""
    return translate_bytes(translator, text.encode(), "sample", format).content.decode()
