"""Syntax inside strings. The sentences are model-written."""

import itertools
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from dragoman import Translator
from dragoman.text.icu import find_choices
from dragoman.translation.results import Passage
from tests.translation.scripted import kinds, linked, one, scripted, seen


@pytest.mark.parametrize(
    "notation",
    [
        "<b>{}</b>",
        "<0>{}</0>",
        '<a href="/the cat">{}</a>',
        "<color=#00aa00>{}</color>",
        "[url=https://a.org]{}[/url]",
        "{{i}}{}{{/i}}",
        "[1}}{}{{2]",
        "{{1>{}<1}}",
        "[{}](https://a.org/the_(cat))",
        "[{}][cat]",
        "{{{{b}}}}{}{{{{/b}}}}",
        "~~{}~~",
        "**{}**",
        "`{} <https://a.org/cat>`_",
        ":ref:`{} <cat>`",
    ],
)
def test_the_model_sees_no_tags_and_they_go_around_the_same_words(notation):
    translator = scripted()
    result = one(translator, f"The dog sees {notation.format('the cat')} today.")
    assert result.translation == f"Le chien voit {notation.format('le chat')} maintenant."
    assert (seen(translator), result.warnings, result.alignment) == (
        ["The dog sees the cat today."],
        (),
        None,
    )


def test_links_and_kept_spans_count_in_the_text_with_its_tags():
    text = 'We wait. <a href="%s">The <b>cat</b></a> sees dog.'
    result = one(scripted(), Passage(text, ((46, 49), (18, 20))), align=True)
    assert result.translation == 'Nous attendons. <a href="%s">Le <b>chat</b></a> voit dog.'
    assert [result.translation[slice(*span)] for span in result.kept] == ["dog", "%s"]
    assert {("The", "Le"), ("cat", "chat"), ("sees", "voit"), ("</b>", "</b>")} <= set(linked(result))


def test_without_links_tags_are_still_paired_and_the_guess_is_named():
    result = one(scripted(attention=False), "The <0>cat</0> is here.")
    assert (result.translation, kinds(result)) == ("Le <0>chat</0> est ici.", ["placement"])


def test_runners_up_have_their_syntax_too():
    translator = scripted({"The cat is here.": ["Le chat est ici.", "Le chat reste ici."]})
    (other,) = one(translator, "The <b>cat</b> is here.", n_best=2).alternatives
    assert other.translation == "Le <b>chat</b> reste ici."


def test_the_memory_is_asked_with_the_syntax_on(tmp_path):
    (memory := tmp_path / "memory.tsv").write_text(
        "en\tfr\nThe <b>cat</b> is here.\tVoici le <b>minou</b>.\n"
    )
    assert scripted().translate("The <b>cat</b> is here.", memory=memory) == "Voici le <b>minou</b>."


def test_a_term_that_looks_like_syntax_is_a_term():
    assert scripted().translate("Open Cat&dog", glossary={"Cat&dog": None}) == "Ouvrez Cat&dog"


def test_each_branch_is_translated_as_a_whole_sentence():
    script = {
        "We bought 1 ticket today.": "Nous avons pris 1 billet ce jour.",
        "We bought 37 tickets today.": "Nous avons pris 37 billets ce jour.",
        "We bought nothing today.": "Nous n'avons rien pris ce jour.",
    }
    message = "We bought {n, plural, =0 {nothing} one {# ticket} other {# tickets}} today."
    result = one(scripted(script), message, align=True)
    assert result.translation.replace("’", "'") == (
        "Nous {n, plural, =0 {n'avons rien pris} "
        "one {avons pris # billet} other {avons pris # billets}} ce jour."
    )
    assert (linked(result).count(("We", "Nous")), linked(result).count(("#", "#"))) == (1, 2)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("{g, select, cat {The cat} dog {The dog}}", "{g, select, cat {Le chat} dog {Le chien}}"),
        (
            "{g, select, a {{n, plural, one {# cat} other {# files}}} other {We wait.}}",
            "{g, select, a {{n, plural, one {# chat} other {# fichiers}}} other {Nous attendons.}}",
        ),
        (
            "The <b>{g, select, a {cat} b {dog}}</b> sees {x}.",
            "Le {g, select, a {<b>chat</b>} b {<b>chien</b>}} voit {x}.",
        ),
        (
            "{a, select, x {cat}} and {b, select, x {dog}} and {c, select, x {wine}}",
            "{a, select, x {chat}} et {b, select, x {chien}} et {c, select, x {vin}}",
        ),
    ],
)
def test_choices_nest_and_stand_side_by_side(message, expected):
    assert scripted().translate(message) == expected


def test_a_plural_gets_the_categories_of_the_target_language():
    translator = scripted(languages=("en", "pl"))
    assert translator.translate("{n, plural, one {# cat} other {# files}}") == (
        "{n, plural, one {# chat} few {# fichiers} many {# fichiers} other {# fichiers}}"
    )
    assert seen(translator) == ["1 cat", "2 files", "37 files"]


def test_no_apostrophe_quotes_an_argument():
    translator = scripted({"The X1 is here.": "L'X1 est ici."})
    assert (
        translator.translate("{g, select, other {The {x} is here.}}") == "{g, select, other {L’{x} est ici.}}"
    )


def test_the_endings_of_ordinals_are_flagged():
    result = one(scripted(), "{n, selectordinal, one {The #st cat} other {The #th cat}}")
    assert result.translation == "{n, selectordinal, one {Le #st chat} other {Le #th chat}}"
    assert kinds(result) == ["untranslated"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("&Open the door", "&Ouvrez le porte"),
        ("The _Door", "Le _Porte"),
        ("Open the d&oor\tThe &cat", "&Ouvrez le porte\tLe &chat"),
        ("To_day", "_Maintenant"),
        ("Open && &Wait", "Ouvrez && &Attendons"),
        ("The cat (*.cat);;The files (*)", "Le chat (*.cat);;Le fichiers (*)"),
        ("The cat|*.cat|The files|*.*", "Le chat|*.cat|Le fichiers|*.*"),
        ("Open the door [y/N]: ", "Ouvrez le porte [y/N]: "),
        ("[the door] We wait. (the dog)", "[le porte] Nous attendons. (le chien)"),
        ("<p>The cat</p><p>The dog</p>", "<p>Le chat</p><p>Le chien</p>"),
        ("Open <code>the cat</code> and :doc:`door`", "Ouvrez <code>the cat</code> et :doc:`door`"),
        ("Open `<b>the cat</b>` now", "Ouvrez `<b>the cat</b>` vite"),
        ("The AT&T cat", "Le AT&T chat"),
        ("The cat sees _door now.", "Le chat voit _door vite."),
        ("Cat_dog", "Cat_dog"),
    ],
)
def test_the_signs_of_user_interfaces_stay(text, expected):
    assert scripted().translate(text) == expected


def test_brackets_are_lifted_out_only_where_the_model_loses_one():
    translator = scripted({"The cat (the dog) is here.": "Le chat le chien) est ici."})
    assert translator.translate("The dog (the cat) is here.") == "Le chien (le chat) est ici."
    assert seen(translator) == ["The dog (the cat) is here."]
    assert translator.translate("The cat (the dog) is here.") == "Le chat (le chien) est ici."


FRAGMENTS = [
    "the cat",
    "Dog",
    " ",
    " ",
    ". ",
    "\n",
    "<b>",
    "</b>",
    "<b>",
    "</b>",
    "[",
    "]",
    "](u)",
    "(",
    ")",
    "&",
]
FRAGMENTS += [
    "_",
    "**",
    "#",
    "''",
    "{",
    "}",
    ";;",
    "<p>",
    '<i a="',
    '">',
    "{n, plural, one {",
    "} other {",
    "}}",
]
CHOICE = st.tuples(st.just("{n, plural, one {# cat} other {# <b>dogs</b>}}"), st.just(1))
MISCHIEF = [
    lambda text: None,
    lambda text: "",
    lambda text: " ".join(reversed(text.split())),
    lambda text: "Ah",
]


@given(
    st.lists(st.tuples(st.sampled_from(FRAGMENTS), st.integers(0, 6)) | CHOICE, max_size=12),
    st.sampled_from(MISCHIEF),
    st.booleans(),
)
def test_whatever_the_model_does_the_offsets_hold(fragments, mischief, attention):
    edges = itertools.pairwise(itertools.accumulate((len(text) for text, _ in fragments), initial=0))
    keep = tuple(span for span, (_, lot) in zip(edges, fragments, strict=True) if lot == 0)
    text = "".join(text for text, _ in fragments)
    result = one(scripted(mischief, attention=attention), Passage(text, keep), align=True, n_best=2)
    assert [result.translation[slice(*span)] for span in result.kept] == [text[slice(*span)] for span in keep]
    for link in (*result.alignment, *result.sentences):
        assert 0 <= link.source[0] < link.source[1] <= len(text)
        assert 0 <= link.target[0] < link.target[1] <= len(result.translation)


@pytest.mark.parametrize("mischief", MISCHIEF)
def test_whatever_the_model_does_the_syntax_holds(mischief):
    translator = scripted(mischief)
    tagged = one(translator, "The <0>red <1>cat</1></0> sees the <2>dog</2> now.").translation
    assert sorted(
        tag.tag for tag in etree.fromstring(re.sub(r"(\d)>", r"t\1>", f"<p>{tagged}</p>")).iter()
    ) == ["p", "t0", "t1", "t2"]
    (choice,) = find_choices(
        one(translator, "We see {n, plural, one {# cat} other {# dogs}} now.").translation
    )
    assert [branch.selector for branch in choice.branches] == ["one", "other"]


@pytest.mark.slow
def test_tags_follow_their_words_with_a_real_model():
    translator = Translator.load(
        "google-t5/t5-small", "en", "fr", engine="torch"
    )  # int8 varies with the processor.
    pairs = {
        "The <color=#0a0>green</color> door is open.": "La porte <color=#0a0>verte</color> est ouverte.",
        "Close the [1}small window{2] at night.": "Fermez la [1}petite fenêtre{2] la nuit.",
        "You bought {n, plural, one {# ticket} other {# tickets}} for the concert.": (
            "Vous avez acheté {n, plural, one {# billet} other {# billets}} pour le concert."
        ),
    }
    assert translator.translate(list(pairs)) == list(pairs.values())
