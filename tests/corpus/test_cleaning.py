import random
from itertools import islice

import pytest

from dragoman.corpus.cleaning import CleaningReport, clean
from dragoman.corpus.diagnosis import RunSample
from dragoman.corpus.reader import open_corpus
from dragoman.errors import DragomanError
from dragoman.formats.pairs import Pair
from tests.corpus.forms import PAIRS

SHUFFLED = random.Random(1).sample(PAIRS, len(PAIRS))
SOURCES, TARGETS = map(list, zip(*SHUFFLED, strict=True))


@pytest.fixture
def corpus_of(write):
    def corpus_of(pairs, target="fr"):
        pairs = list(pairs)
        paths = [
            write(f"c.{code}", "".join(f"{pair[side]}\n" for pair in pairs))
            for side, code in enumerate(["en", target])
        ]
        return open_corpus(paths)

    return corpus_of


@pytest.fixture
def cleaned(corpus_of):
    def cleaned(pairs, target="fr", exclude=()):
        report = CleaningReport()
        return [pair[:2] for pair in clean(corpus_of(pairs, target), report, exclude=exclude)], report

    return cleaned


def test_each_fault_is_dropped_and_shown(cleaned):
    pairs = [
        ("Yes", "Oui"),
        ("No", " \xa0"),
        (" Yes ", "Oui\t"),
        ("Ah.", "Une phrase qui ne traduit pas du tout celle d'en face."),
        ("word " * 400, "mot " * 400),
        ("Held  out", "À part"),
        ("Yes", "Si"),
    ]
    kept, report = cleaned(pairs, exclude=[Pair("Held out ", "À part", "valid", 1)])
    assert kept == [("Yes", "Oui"), ("Yes", "Si")]
    assert report.summary().splitlines() == [
        "Read 7 pairs and kept 2.",
        "Dropped 1 with an empty side:",
        '  c.en, line 2: "No" -> ""',
        "Dropped 1 repeating an earlier pair:",
        '  c.en, line 3: "Yes" -> "Oui"',
        "Dropped 1 with sides of very different length:",
        '  c.en, line 4: "Ah." -> "Une phrase qui ne traduit pas du tout cell..."',
        "Dropped 1 too long:",
        '  c.en, line 5: "word word word word word word word word wo..." -> '
        '"mot mot mot mot mot mot mot mot mot mot mo..."',
        "Dropped 1 also in the validation set:",
        '  c.en, line 6: "Held out" -> "À part"',
    ]


@pytest.mark.parametrize(
    "pair",
    [
        ("Hi.", "Bonjour tout le monde."),
        (
            "The international community should strengthen its cooperation on climate change.",
            "国际社会应加强气候合作。",
        ),
        ("We would like to go to the town and see the old houses.", "เราอยากไปในเมืองและดูบ้านเก่า"),
        ("Where is the station?", "रेलवे स्टेशन कहाँ छ, कृपया मलाई भन्नुहोस्?"),
        ("I want it!", "می\u200cخواهم\xa0!"),
    ],
)
def test_fair_pairs_in_any_script_are_kept_as_they_are(cleaned, pair):
    assert cleaned([pair])[0] == [pair]


@pytest.mark.parametrize(
    ("pairs", "message"), [([], "corpus is empty"), ([("a", "")], "1 with an empty side")]
)
def test_nothing_left(cleaned, pairs, message):
    with pytest.raises(DragomanError, match=message):
        cleaned(pairs)


def test_stopping_early(corpus_of):
    report = CleaningReport()
    list(islice(clean(corpus_of(PAIRS), report), 60))
    assert (report.summary(), report.warnings()) == ("Read the first 60 pairs and kept all.", [])


@pytest.mark.parametrize("pairs", [SHUFFLED, PAIRS, sorted(PAIRS, key=lambda pair: len("".join(pair)))])
def test_a_sound_corpus_gets_no_warning(cleaned, pairs):
    assert cleaned(pairs)[1].warnings() == []


@pytest.mark.parametrize(
    ("sources", "targets", "message"),
    [
        (TARGETS, SOURCES, "swapped: the source reads like French and the target like English"),
        (SOURCES[:100] + TARGETS[100:], TARGETS[:100] + SOURCES[100:], "swapped from about line 101"),
        (SOURCES[:-1], TARGETS[:60] + TARGETS[61:], "shifted from about line 6"),
        (SOURCES[2:], TARGETS[:-2], "fits the target 2 lines below"),
        (SOURCES, TARGETS[::-1], "shifted or unrelated"),
        (SOURCES, SOURCES, "copy of the source in 100%"),
    ],
)
def test_warnings(cleaned, sources, targets, message):
    [warning] = map(str, cleaned(zip(sources, targets, strict=True))[1].warnings())
    assert message in warning


def test_a_swap_shows_in_the_script(cleaned):
    pairs = [(f"घर {number}", f"house {number}") for number in range(10)]
    [warning] = map(str, cleaned(pairs, "ne")[1].warnings())
    assert "reads like Nepali" in warning


def test_the_sample_is_bounded_and_reaches_the_end():
    sample = RunSample()
    while sample.next_wanted < 1_000_000:
        sample.add(Pair("a", "b", "c", sample.next_wanted))
    assert sum(map(len, sample.runs)) <= 6400
    assert sample.runs[-1][0].line > 980_000


@pytest.mark.parametrize("stem", ["europarl/valid", "nepali/valid", "tatoeba-he/valid", "tatoeba-fr/valid"])
def test_real_text_is_left_alone(data, stem):
    report = CleaningReport()
    list(clean(open_corpus(data / stem, "en"), report))
    assert report.kept > 0.99 * report.read
    assert report.warnings() == []


@pytest.mark.parametrize("language", ["de", "chr"])
def test_one_known_language_is_enough_to_show_a_swap(cleaned, language):
    [warning] = map(str, cleaned(zip(TARGETS, SOURCES, strict=True), language)[1].warnings())
    assert "swapped" in warning
    assert cleaned(SHUFFLED, language)[1].warnings() == []
