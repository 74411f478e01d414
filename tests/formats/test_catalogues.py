import json

import pytest
import yaml
from lxml import etree

import dragoman
from dragoman.corpus.reader import open_corpus
from tests.documents.catalogue_files import ANDROID, CATALOGUES, I18NEXT, PROPERTIES, QT, RAILS, STRINGS
from tests.documents.fakes import Careless, Cipher, Identity, Scripted, Shouting, translate_bytes
from tests.translation.scripted import scripted

PLAIN = [name for name in CATALOGUES if name != "app.ts"]


def translated(translator, text, name):
    return translate_bytes(translator, text.encode(), name).content.decode()


def added_to(tmp_path, name, source, existing, language="en"):
    (tmp_path / name).write_text(source)
    (output := tmp_path / f"out-{name}").write_text(existing)
    warnings = dragoman.translate_file(
        translator := Shouting(target_language=language), tmp_path / name, output
    )
    return output.read_text(), translator.seen, warnings


@pytest.mark.parametrize("name", PLAIN)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\n")])
def test_an_identity_gives_the_same_bytes(name, encoding, line_end):
    text = CATALOGUES[name].replace('"utf-8"', f'"{encoding.removesuffix("-sig")}"')
    data = text.replace("\n", line_end).encode(encoding)
    assert translate_bytes(Identity(target_language="en"), data, name).content == data


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("app.arb", ["Good morning, {name}"]),
        ("messages.json", ["Save $FILE$ now"]),
        ("app.properties", ["Our café", "The shop is near the river.", "It's {0} of {1}"]),
        ("app.strings", ['Say "yes" to %@', "%d files are here"]),
        ("app.ts", ["Open %1 & wait", "1 files", "37 files"]),
        (
            "strings.xml",
            [
                "Don't open the <b>red</b> door & wait",
                "Hello, %1$s!",
                "Monday",
                "Tuesday",
                "1 file",
                "37 files",
            ],
        ),
    ],
)
def test_the_model_sees_only_messages_without_their_escapes(name, expected):
    translated(translator := Identity(target_language="de"), CATALOGUES[name], name)
    assert translator.seen == expected


@pytest.mark.parametrize("name", CATALOGUES)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_other_line_ends_give_the_same_translation(name, line_end):
    usual, other = (
        translated(Shouting(target_language="pl"), CATALOGUES[name].replace("\n", end), name)
        for end in ("\n", line_end)
    )
    assert other == usual.replace("\n", line_end)


def test_escapes_comments_and_keys_stay():
    assert translated(Shouting(), STRINGS, "a.strings") == (
        '/* The first screen */\n"title" = "SAY \\"YES\\" TO %@";\n'
        '// A list\n"count" = "%d FILES\\nARE HERE";\n'
    )
    assert translated(Shouting(), PROPERTIES, "a.properties").splitlines() == [
        "# The caf\\u00e9's texts",
        "title = OUR CAF\\u00c9",
        "long\\ key:THE SHOP IS NEAR THE RIVER.",
        "count=IT''S {0} OF {1}",
    ]
    out = translated(scripted(), ANDROID.replace("Don\\'t", "We"), "strings.xml")
    assert '"open">Nous ouvrez le <b>rouge</b> porte &amp; attendons<' in out
    assert '<xliff:g id="name" example="Ann">%1$s</xliff:g>' in out
    assert "Bread Box" not in out


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("ja", ["other"]),
        ("de", ["one", "other"]),
        ("fr", ["one", "many", "other"]),
        ("ru", ["one", "few", "many", "other"]),
    ],
)
def test_plurals_get_the_forms_of_the_target(language, forms):
    translator = Cipher(target_language=language)
    keys = [key for key in json.loads(translated(translator, I18NEXT, "a.json")) if key.startswith("files")]
    assert keys == [f"files_{form}" for form in forms]
    assert list(yaml.safe_load(translated(translator, RAILS, "a.yml"))[language]["shop"]["items"]) == forms
    android = etree.fromstring(translated(translator, ANDROID, "strings.xml").encode())
    assert android.xpath("plurals/item/@quantity") == forms
    assert translated(translator, QT, "a.ts").count("<numerusform>") == {"ja": 1, "ru": 3}.get(language, 2)


@pytest.mark.parametrize(
    "text", ["no", "12", "a: b", "#1 wins", "- x", "*x", "!x", 'it\'s [so], "so"', "null", "@x"]
)
@pytest.mark.parametrize(
    "source", ["a: Yes sir", "a: 'Yes sir'", 'a: "Yes sir"', "a: [Yes sir]", "a: |-\n  Yes sir"]
)
def test_a_translation_stays_a_string_in_yaml(source, text):
    assert yaml.safe_load(translated(Scripted(text), source + "\n", "a.yml"))["a"] in (text, [text])


@pytest.mark.parametrize(
    ("text", "spelt"), [("@home", "\\@home"), ("?why", "\\?why"), ('l\'été "x"', 'l\\\'été \\"x\\"')]
)
def test_a_translation_stays_a_string_in_android(text, spelt):
    source = '<resources><string name="a">Yes sir</string></resources>'
    assert translated(Scripted(text), source, "strings.xml") == source.replace("Yes sir", spelt)


@pytest.mark.parametrize("seed", range(5))
def test_a_careless_model_cannot_break_the_syntax_or_lose_a_placeholder(seed):
    menu = json.loads(translated(Careless(seed), I18NEXT, "a.json"))["menu"]
    assert "{{name}}" in menu["greeting"]
    assert "$t(menu.open)" in menu["greeting"]
    assert (
        "%{count}" in yaml.safe_load(translated(Careless(seed), RAILS, "a.yml"))["fr"]["shop"]["items"]["one"]
    )


@pytest.mark.parametrize(
    ("name", "source", "existing", "expected"),
    [
        (
            "a.json",
            '{\n  "a": "One",\n  "g": {\n    "b": "Two",\n    "c": "Three"\n  },\n  "d": "Four"\n}\n',
            '{\n\t"old": "Vieux",\n\t"g": {\n\t\t"c": "Trois"\n\t},\n\t"d": ""\n}\n',
            '{\n\t"a": "ONE",\n\t"old": "Vieux",\n'
            '\t"g": {\n\t\t"b": "TWO",\n\t\t"c": "Trois"\n\t},\n\t"d": "FOUR"\n}\n',
        ),
        (
            "a.yml",
            "g:\n  a: One\n  # Why\n  b: Two\nc: Three\n",
            "# Ours\ng:\n    a: Un  # Checked\n",
            "# Ours\ng:\n    a: Un  # Checked\n    # Why\n    b: TWO\nc: THREE\n",
        ),
        ("a.properties", "a=One\nb=Two\n", "a = Un", "a = Un\nb=TWO"),
        (
            "a.strings",
            '"a" = "One";\n/* Why */\n"b" = "Two";\n',
            '"a" = "Un";\n',
            '"a" = "Un";\n/* Why */\n"b" = "TWO";\n',
        ),
        (
            "a.xml",
            '<resources>\n  <string name="a">One</string>\n  <string name="b">Two</string>\n'
            '  <string name="c" translatable="false">Id</string>\n</resources>',
            '<resources>\n  <string name="a">Un</string>\n</resources>',
            '<resources>\n  <string name="a">Un</string>\n  <string name="b">TWO</string>\n</resources>',
        ),
    ],
)
def test_an_existing_output_only_gains_what_it_lacks(tmp_path, name, source, existing, expected):
    assert added_to(tmp_path, name, source, existing)[0] == expected
    assert added_to(tmp_path, name, source, expected)[:2] == (expected, [])


def test_an_output_that_cannot_be_read_is_left_alone(tmp_path):
    with pytest.raises(dragoman.DragomanError, match=r"Cannot add to .*line 1"):
        added_to(tmp_path, "a.json", I18NEXT, '{"menu": ')
    assert (tmp_path / "out-a.json").read_text() == '{"menu": '


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.json", '{"a": "x"\n"b": "y"}', "line 2: a comma"),
        ("a.json", "[" * 5000, "limit of 100 levels"),
        ("a.yml", "a: [x\nb: y", "line 2"),
        ("a.yml", "[" * 5000, "nest"),
        ("a.strings", '"a" = "x"\n"b" = "y";', "line 1"),
        ("a.xml", "<resources><string name='a'>x</resources>", "line 1"),
    ],
)
def test_a_malformed_catalogue_is_refused_by_its_line(name, text, cause):
    with pytest.raises(dragoman.DragomanError, match=cause):
        translated(Identity(), text, name)


def test_tags_aliases_and_entities_are_never_resolved(tmp_path):
    source = f"a: &x Yes\nb: *x\nc: !!python/object/apply:os.mkdir ['{tmp_path}/made']\n"
    source += "d: !include Other\ne: Sir\n"
    assert translated(Shouting(), source, "a.yml") == source.replace("Sir", "SIR")
    assert not (tmp_path / "made").exists()
    (tmp_path / "secret").write_text("hidden")
    android = (
        f'<!DOCTYPE resources [<!ENTITY s SYSTEM "file://{tmp_path}/secret">]>'
        '<resources><string name="a">Open &s; now</string></resources>'
    )
    assert translated(scripted(), android, "a.xml") == android.replace("Open &s; now", "Ouvrez &s; vite")


@pytest.mark.parametrize(
    ("names", "source", "target"),
    [
        (("en.json", "fr.json"), '{\n"a": "The cat", "b": "Alone"}', '{\n"c": "Seul", "a": "Le minou"}'),
        (("en.yml", "fr.yml"), "en:\n  a: The cat\n", "fr:\n  a: Le minou\n"),
        (("app.properties", "app_fr.properties"), "a=The cat\n", "a=Le minou\n"),
        (("en.lproj/a.strings", "fr.lproj/a.strings"), '"a" = "The cat";', '"a" = "Le minou";'),
        (
            ("values/strings.xml", "values-fr/strings.xml"),
            '<resources><string name="a">The cat</string></resources>',
            '<resources><string name="a">Le minou</string></resources>',
        ),
    ],
)
def test_two_catalogues_are_a_corpus_a_memory_and_the_sides_of_a_pairing(tmp_path, names, source, target):
    paths = [tmp_path / name for name in names]
    for path, text in zip(paths, (source, target), strict=True):
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    for pairs in (open_corpus(paths, "en", "fr"), dragoman.pair(*paths, "en", "fr").pairs):
        assert [(pair.source, pair.target) for pair in pairs] == [("The cat", "Le minou")]
    assert scripted().translate("The cat", memory=paths) == "Le minou"


def test_a_qt_catalogue_is_a_corpus_of_its_finished_messages(tmp_path):
    (path := tmp_path / "app.ts").write_text(translated(Cipher(), QT, "app.ts"))
    assert [(pair.source, pair.target) for pair in open_corpus(path, "en", "fr")] == [("Close", "Refermer")]
