"""The sentences here are model-written."""

from random import Random

import pytest

from dragoman.training.data.augmentation import fragments, typing_habits
from dragoman.training.data.augmentation.copying import StandIns
from dragoman.training.data.augmentation.names import NameMaker


@pytest.fixture
def stand_ins():
    return StandIns(["en", "fr"], Random(1))


@pytest.mark.parametrize("names", [("Maria", "Maria"), ("Mary", "Marie"), ("1987", "1987")])
def test_a_stand_in_replaces_a_name_or_number_on_both_sides(stand_ins, names):
    swaps = [stand_ins.swapped(f"I met {names[0]} today.", f"J'ai vu {names[1]} hier.") for _ in range(50)]
    assert all(source[6:-7] == target[8:-6] for source, target in swaps)
    assert len({source for source, _ in swaps}) > 30


@pytest.mark.parametrize(
    "pair",
    [
        ("I saw Germany.", "J'ai vu l'Allemagne."),
        ("Tom likes Tom.", "Tom aime Tom."),
        ("It is 3.5.", "C'est 3,5."),
        ("Come in.", "Commencez."),
        ("A car.", "Un car."),
    ],
)
def test_what_is_not_surely_copied_stays(stand_ins, pair):
    assert {stand_ins.swapped(*pair) for _ in range(50)} == {pair}


def test_a_name_after_an_elision_still_begins_with_a_vowel(stand_ins):
    targets = [stand_ins.swapped("the book of Anna", "le livre d'Anna")[1][11:] for _ in range(100)]
    names = [name for name in targets if name.isascii() and name.isalpha() and name.istitle()]
    assert len(names) > 15
    assert all(name[0] in "AEIOU" for name in names)


def test_names_are_many_and_have_accents():
    maker = NameMaker(["en", "fr"], Random(0))
    names = {maker.make() for _ in range(2000)}
    assert len(names) > 1200
    assert sum(not name.isascii() for name in names) > 100


@pytest.mark.parametrize(
    ("habit", "typed"),
    [
        (typing_habits.without_final_stop, {("The owl's nest is cold", "Le nid du hibou est froid")}),
        (typing_habits.in_capitals, {("THE OWL'S NEST IS COLD", "LE NID DU HIBOU EST FROID")}),
        (typing_habits.in_lower_case, {("the owl's nest is cold", "le nid du hibou est froid")}),
        (typing_habits.without_first_capital, {("the owl's nest is cold.", "le nid du hibou est froid.")}),
        (
            typing_habits.as_heading,
            {
                ("The Owl's Nest Is Cold", "Le nid du hibou est froid"),
                ("The owl's Nest is Cold", "Le nid du hibou est froid"),
            },
        ),
    ],
)
def test_typing_habits(habit, typed):
    pair = "The owl's nest is cold.", "Le nid du hibou est froid."
    assert {habit(*pair, Random(seed)) for seed in range(20)} == typed


def test_marks_vary_in_the_source_alone():
    pair = "Il dit « c'est vrai » ?", 'He says "it\'s true"?'
    varied = {typing_habits.with_other_marks(*pair, Random(seed)) for seed in range(60)}
    assert {target for _, target in varied} == {pair[1]}
    assert {'Il dit "c’est vrai"?', "Il dit “c’est vrai” ?"} <= {source for source, _ in varied}


def toy_pairs():
    """Word n translates word n, and neighbours change places. Word 0 takes two words to translate."""
    random, words = Random(0), [f"{a}{b}" for a in "bcdfgh" for b in "aeiou"]
    sentences = [random.sample(words, 6) for _ in range(1500)]
    translated = {word: word.upper() + "X" for word in words} | {words[0]: "POMME TERRE"}
    return [
        ("the " + " ".join(one), "LE " + " ".join(translated[one[place ^ 1]] for place in range(6)))
        for one in sentences
    ]


def test_fragments_are_whole_translations_of_each_other(monkeypatch):
    monkeypatch.setattr(fragments, "_FUNCTION_WORDS", 1)
    found = fragments.find_fragments(toy_pairs(), Random(0))
    assert len(found.phrases) > 20
    pairs = found.pairs(backwards=False, random=Random(0))
    assert sum(" " not in source for source, _ in pairs) == 29
    assert all(
        sorted(source.upper().split()) == sorted(target.replace("X", "").split()) for source, target in pairs
    )
    assert ("CAX", "ca") in {(a, b.lower()) for a, b in found.pairs(backwards=True, random=Random(0))}


def test_a_script_without_spaces_gives_no_fragments(monkeypatch):
    monkeypatch.setattr(fragments, "_FUNCTION_WORDS", 1)
    unspaced = [(source, "".join(chr(0x4E00 + ord(c)) for c in target)) for source, target in toy_pairs()]
    assert fragments.find_fragments(unspaced, Random(0)).pairs(False, Random(0)) == []


def test_a_ligature_may_be_typed_as_two_letters():
    varied = {typing_habits.with_other_marks("Ma sœur.", "My sister.", Random(seed)) for seed in range(20)}
    assert varied == {("Ma sœur.", "My sister."), ("Ma soeur.", "My sister.")}


@pytest.mark.parametrize("pair", [("Tom is here.", "Tom est là."), ("I am here.", "Je suis là.")])
def test_a_name_and_i_keep_their_first_capital(pair):
    assert typing_habits.without_first_capital(*pair, Random(1)) == pair
