"""TMX, XLIFF and PO."""

import pytest

from dragoman.corpus.reader import open_corpus
from dragoman.errors import DragomanError
from dragoman.formats.pairs import FUZZY, UNTRANSLATED


def tmx(*units, source="en"):
    body = "\n".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'<tmx><header srclang="{source}"/><body>{body}</body></tmx>'


def xliff_file(units, target="fr"):
    return f'<file source-language="en" target-language="{target}"><body>{units}</body></file>'


@pytest.mark.parametrize(
    ("name", "languages", "count", "skipped", "place", "pair"),
    [
        ("okapi-ImportTest2A.tmx", ("en-US", "fr-CA"), 7, {}, 3, ("First sentence.", "Première phrase.")),
        ("okapi-Paragraph_TM.tmx", ("en-US", "de-DE"), 7, {}, 1, ("Touch Retry to resume the procedure.",)),
        ("pontoon-ht.tmx", ("en-US", "ht"), 22, {}, 2, ("Email", "Imèl")),
        ("okapi-RB-12-Test02.xlf", ("en", "fr"), 7, {UNTRANSLATED: 2}, 3, ("Text with code and bold.",)),
        ("okapi-segmented.xlf", ("en", "de"), 3, {}, 2, ("Segment two.", "Segment zwei.")),
        ("okapi-xliff2-test02.xlf", ("en", "fr"), 2, {UNTRANSLATED: 3}, 0, ("Sample segment.",)),
        (
            "okapi-AllCasesTest.po",
            ("en", None),
            6,
            {UNTRANSLATED: 4, FUZZY: 4},
            5,
            ("%d files", "%d fichiers"),
        ),
        ("okapi-msgctxt_notes.po", ("en", "fr"), 2, {}, 1, ("Hello world", "Bonjour bonjour")),
        ("okapi-DrupalRussianCP1251.po", ("en", None), 11, {UNTRANSLATED: 6}, 0, ()),
    ],
)
def test_files_from_real_tools(data, name, languages, count, skipped, place, pair):
    corpus = open_corpus(data / "formats" / name)
    pairs = list(corpus)
    assert (corpus.source_language, corpus.target_language) == languages
    assert (len(pairs), corpus.skipped) == (count, skipped)
    assert pairs[place][: len(pair)] == pair
    assert "CP1251" not in name or pairs[0].target.startswith("Позволяет")


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ("<bpt>&lt;b></bpt>B<ept>&lt;/b></ept>old <hi>and <hi>deep</hi></hi>", "Bold and deep"),
        ("1.<ph>\\t</ph>Stop<ph>&lt;br/></ph>(now)", "1. Stop (now)"),
        ("one<ph/>two<ph>{1}</ph>.", "one two."),
        ("文字<ph/>文字", "文字文字"),
        ("See <ph>&lt;img alt='<sub>a cat</sub>'></ph> it<!-- no -->\n <![CDATA[<now>]]>", "See it <now>"),
    ],
)
def test_inline_codes_do_not_leak(read, segment, text):
    assert read("c.tmx", tmx({"en": segment, "fr": "x"})) == [(text, "x")]


def test_tmx_regions(read):
    memory = tmx(
        {"en-US": "color", "fr-FR": "mail", "fr-CA": "courriel"}, {"en-GB": "colour", "FR": "couleur"}
    )
    assert read("c.tmx", memory, "en", "fr-CA") == [("color", "courriel"), ("colour", "couleur")]
    assert read("c.tmx", memory, None, None) == [("color", "mail"), ("colour", "couleur")]
    assert read("c.tmx", tmx({"en-GB": "colour", "en-US": "color"}), "en-US", "en-GB") == [
        ("color", "colour")
    ]


def test_tmx_with_three_languages(write):
    path = write("c.tmx", tmx(*[{"en": "No", "de": "Nein"}] * 1500, {"fr": "Oui", "de": "Ja"}))
    corpus = open_corpus(path, "de", "fr")
    assert [(*pair[:2], pair.line) for pair in corpus] == [("Ja", "Oui", 1501)]
    assert corpus.skipped == {UNTRANSLATED: 1500}
    with pytest.raises(DragomanError, match="holds en, de, fr, but no es"):
        open_corpus(path, "en", "es")


def test_tmx_lines_past_65535(write):
    memory = tmx({"en": "Yes", "fr": "Oui"}).replace("<body>", "<body>" + "\n" * 70_000)
    assert [pair.line for pair in open_corpus(write("c.tmx", memory))] == [70_001]


def test_xliff_states(write):
    units = """
    <trans-unit><source>a</source><target state="final">A</target></trans-unit>
    <trans-unit><source>b</source><target state="new">b</target></trans-unit>
    <trans-unit><source>c</source><target state="needs-review-translation">C</target></trans-unit>
    <trans-unit><source>d</source><target state-qualifier="fuzzy-match">D</target></trans-unit>
    <trans-unit><source>e</source><alt-trans><target>E</target></alt-trans></trans-unit>
    <group translate="no"><trans-unit><source>f</source><target>f</target></trans-unit></group>
    """
    german = xliff_file("<trans-unit><source>g</source><target>G</target></trans-unit>", "de")
    corpus = open_corpus(write("c.xlf", f"<xliff>{german}{xliff_file(units)}</xliff>"), "en", "fr")
    assert [pair[:2] for pair in corpus] == [("a", "A")]
    assert corpus.skipped == {
        UNTRANSLATED: 2,
        FUZZY: 2,
        "marked as not to be translated": 1,
        "in other languages": 1,
    }


def test_po_plural_forms_follow_the_rule(read):
    rule = "nplurals=6; plural=n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n<=10 ? 3 : 4;"
    forms = "".join(f'msgstr[{form}] "form {form}"\n' for form in range(6))
    catalogue = f'msgid ""\nmsgstr "Plural-Forms: {rule}\\n"\n\nmsgid "day"\nmsgid_plural "days"\n{forms}'
    assert read("c.po", catalogue, "en", "ar") == [("day", "form 1"), ("days", "form 3")]


def test_po_flags_and_lines_hold_across_batches(write):
    block = '#, fuzzy\n#~ msgid "old"\n#~ msgstr "vieux"\nmsgid "a\u2028b"\nmsgstr "c\\n"\n'
    block += '#,fuzzy\nmsgid "d"\nmsgstr "e"\n'
    corpus = open_corpus(write("c.po", block * 1000))
    assert [(*pair[:2], pair.line) for pair in corpus] == [("a b", "c", 8 * n + 4) for n in range(1000)]
    assert corpus.skipped == {FUZZY: 1000}


@pytest.mark.parametrize("bad", ['msgid "open', 'msgid "a" b"', "words", 'msgstr "twice"', 'msgid "last"'])
def test_malformed_po(read, bad):
    with pytest.raises(DragomanError, match="line 4"):
        read("c.po", f'# Comment\nmsgid "a"\nmsgstr "b"\n{bad}\n')


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.po", 'msgid ""\nmsgstr "Language: de_DE.UTF-8@euro\\n"\n'),
        ("c.xlf", f"<xliff>{xliff_file('<trans-unit/>', 'de')}</xliff>"),
    ],
)
def test_another_language_than_was_asked_for(read, name, content):
    with pytest.raises(DragomanError, match=r"de.*, not en and fr"):
        read(name, content)
