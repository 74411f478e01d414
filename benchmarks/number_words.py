"""Sentences with a number in words, made by rule, and whether a translation has that number."""

import sys
from pathlib import Path
from random import Random

import regex
from common import read_side

sys.path.append(str(Path(__file__).parents[1] / "scripts" / "starter"))
from numerals import in_english, in_french

FRAMES = Path(__file__).parent / "data" / "numbers.tsv"
SPELLERS = {"en": in_english, "fr": in_french}


def sentences(count=200):
    """Each number with its sentences by language. They have from two to six digits, and a third are round."""
    frames = [line.split("\t") for line in read_side(FRAMES) if not line.startswith("#")]
    random = Random(0)
    for place in range(count):
        digits = 2 + place // len(frames) % 5
        number = random.randrange(10 ** (digits - 1), 10**digits)
        number -= number % 10 ** max(1, digits - 2) if place % 3 == 0 else 0
        english, french = frames[place % len(frames)]
        yield number, {"en": english.format(in_english(number)), "fr": french.format(in_french(number))}


def says(text, number, language):
    """Whether the text has that number and no part of another around it, in words or in digits."""
    digits = regex.findall(r"\d+", regex.sub(r"(?<=\d)[\s,.](?=\d{3}\b)", "", text))
    spell = SPELLERS[language]
    numerals = {word for one in (*range(101), 1000, 10**6) for word in _words(spell(one))}
    marked = " ".join(word if word in numerals else "|" for word in _words(text))
    return str(number) in digits or _words(spell(number)) in [run.split() for run in marked.split("|")]


def _words(text):
    """Without what good spellings differ in: hyphens, "and", plurals, "a hundred" and "une"."""
    text = regex.sub(r"\ba(?= (?:hundred|thousand|million))", "one", text.lower())
    text = regex.sub(r"\b(vingt|cent|million)s\b|\b(un)e\b", r"\1\2", text)
    return [word for word in regex.findall(r"\p{L}+|[.,?!]", text) if word not in ("and", "et")]
