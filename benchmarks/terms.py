"""Do glossary terms come out in the right form? python benchmarks/terms.py --data DIR [--model M]

Each line of news gets a glossary of one term: a word of its source, and the reference's word for it where the
model would have chosen another, both in their dictionary form. The reference then shows the right form.
"""

import argparse
import re
from pathlib import Path

from common import RUNS, kept, print_table, read_side

import dragoman
from dragoman.languages import facts
from dragoman.text.inflection.phrases import forms_of, is_verb
from dragoman.text.word_lists import all_words, plain_words

LONGEST_LINE = 20  # Words.
GENDERS = dict.fromkeys(("le", "un", "du", "au", "ce", "cet"), "m") | dict.fromkeys(
    ("la", "une", "cette"), "f"
)
BEFORE_NOUN = (*GENDERS, "les", "des", "l", "ces", "aux")
BEFORE_VERB = ("il", "elle", "ils", "elles", "nous", "vous", "on", "je", "qui", "ne", "se", "a", "ont", "été")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--split", default="test")
    parser.add_argument("--lines", type=int, default=1000, help="How many short lines to look through.")
    parser.add_argument("--show", action="store_true", help="Print the lines that come out wrong.")
    options = parser.parse_args()
    translator = dragoman.Translator.load(options.model, source_language="en", target_language="fr")
    name = f"terms/{Path(options.model).name}-{options.split}-{options.lines}.json"
    cases = kept(RUNS / name, lambda: list(draw_cases(translator, options)))
    rows = []
    for kind in ("noun", "verb"):
        verdicts = [judge(translator, case, options.show) for case in cases if case["kind"] == kind]
        columns = [[one for one in column if one is not None] for column in zip(*verdicts, strict=True)]
        rows.append(
            [kind, len(verdicts), *(f"{sum(c) / len(c):.0%} of {len(c)}" if c else "" for c in columns)]
        )
    print_table(["Term", "Lines", "Dictionary form right", "Form right", "Gender right", "Warned"], rows)


def draw_cases(translator, options):
    sides = (read_side(options.data / f"newstest/{options.split}.{side}") for side in ("en", "fr"))
    pairs = [pair for pair in zip(*sides, strict=True) if len(pair[0].split()) <= LONGEST_LINE][
        : options.lines
    ]
    own = translator.translate([source for source, _ in pairs])
    for (source, reference), translation, aligned in zip(
        pairs, own, translator.align(pairs, confidence=False), strict=True
    ):
        found = {}
        for link in aligned.links:
            word, wanted = source[slice(*link.source)], reference[slice(*link.target)]
            before = [*words(reference[: link.target[0]])[-1:], ""][0]
            kind = "noun" if before in BEFORE_NOUN else "verb" if before in BEFORE_VERB else None
            is_content = (
                word.islower()
                and wanted.islower()
                and word not in facts("en").words("common_words")
                and len(wanted) > 4
            )
            if kind and is_content and link.weight > 0.5 and wanted[:4] not in translation:
                term = (
                    dictionary_form(word, "en", kind == "verb"),
                    dictionary_form(wanted, "fr", kind == "verb"),
                )
                if all(term):
                    case = {"source": source, "term": term, "form": wanted, "gender": GENDERS.get(before)}
                    found.setdefault(kind, {"kind": kind, **case})
        yield from found.values()


def dictionary_form(word, language, as_verb):
    stems = (word[: len(word) - cut] for cut in range(6, -1, -1) if len(word) - cut > 2)
    bases = (stem + ending for stem in stems for ending in ("", "e", "y", "er", "ir", "re", "al"))
    for base in bases:
        is_fitting = base in plain_words(language) and (
            language == "en" or is_verb(base, language) == as_verb
        )
        if is_fitting and word in forms_of(base, language, as_verb).sure:
            return base
    return word if word in all_words(language) and not (as_verb and language == "fr") else None


def judge(translator, case, show):
    (result,) = translator.translate_detailed(
        [case["source"]], glossary=dict([case["term"]]), confidence=False
    )
    written, term = words(result.translation), case["term"][1]
    forms = (term, *forms_of(term, "fr", case["kind"] == "verb").sure)
    articles = [written[place - 1] for place, word in enumerate(written) if place and word in forms]
    gender = GENDERS.get(articles[0]) if articles else None
    is_right = case["form"] in written
    agrees = gender == case["gender"] if gender and case["gender"] else None
    if show and (not is_right or agrees is False):
        print(case["source"], result.translation, f"{case['term']} {case['form']}\n", sep="\n")
    return case["form"] == term, is_right, agrees, bool(result.warnings)


def words(text):
    return re.findall(r"\w+", text.lower())


if __name__ == "__main__":
    main()
