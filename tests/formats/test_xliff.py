import pytest
from lxml import etree

from dragoman.errors import DragomanError
from tests.documents.fakes import Identity, Reversing, Scripted, Shouting, through, translate_bytes

REVIEW = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def version_1(units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
        f'<file source-language="en" target-language="fr"><body>{units}</body></file></xliff>'
    )


def unit(content):
    return f'<trans-unit id="1">{content}</trans-unit>'


def version_2(content, target=""):
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"{target}>'
        f'<file id="f"><unit id="u">{content}</unit></file></xliff>'
    )


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ('a <g id="1">b c</g> <x id="2"/>', '<x id="2"/> <g id="1">c b</g> a'),
        (
            '<bpt id="1">&lt;b&gt;</bpt>a<ept id="1">x</ept> b',
            'b <bpt id="1">&lt;b&gt;</bpt>a<ept id="1">x</ept>',
        ),
        ('<bx id="1" rid="r"/>a<ex id="2" rid="r"/> b', 'b <bx id="1" rid="r"/>a<ex id="2" rid="r"/>'),
        ('a <mrk mtype="protected">b c</mrk>', '<mrk mtype="protected">b c</mrk> a'),
        ('<ph id="1">%d</ph>', '<ph id="1">%d</ph>'),
    ],
)
@pytest.mark.parametrize("empty", ["", "<target/>", '<target state="new"> </target>'])
def test_empty_targets_are_filled_with_their_codes(source, target, empty):
    before = version_1(unit(f"<source>{source}</source>{empty}<note>n</note>"))
    after = version_1(unit(f"<source>{source}</source><target {REVIEW}>{target}</target><note>n</note>"))
    assert through(Reversing(), before, "xliff") == after


def test_existing_targets_and_untranslatable_units_are_kept():
    kept = (
        unit("<source>a</source><target>b</target>")
        + '<trans-unit id="2" translate="no"><source>a</source></trans-unit>'
        + f'<group translate="no">{unit("<source>a</source>")}</group>'
    )
    other = "<alt-trans><source>a</source><target/></alt-trans>"
    out = through(Shouting(), version_1(kept + unit(f"<source>a</source>{other}")), "xliff")
    assert out == version_1(kept + unit(f"<source>a</source><target {REVIEW}>A</target>{other}"))


def test_only_the_empty_segments_of_a_target_are_filled():
    marked = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    source = f"<source>a b</source><seg-source>{marked('a', 'b')}</seg-source>"
    out = through(Shouting(), version_1(unit(f"{source}<target>{marked('x', '')}</target>")), "xliff")
    assert out == version_1(unit(f"{source}<target {REVIEW}>{marked('x', 'B')}</target>"))


def test_version_2():
    source = '<source><pc id="1">a</pc> <sc id="2"/>b<ec startRef="2"/> <ph id="3"/></source>'
    target = '<target><ph id="3"/> <sc id="2"/>b<ec startRef="2"/> <pc id="1">a</pc></target>'
    before = version_2(f"<segment>{source}</segment><ignorable><source> </source></ignorable>")
    after = version_2(
        f'<segment state="translated" subState="dragoman:needs-review">{source}{target}</segment>'
        "<ignorable><source> </source><target> </target></ignorable>",
        ' trgLang="fr"',
    )
    assert through(Reversing(), before, "xliff") == after


@pytest.mark.parametrize("encoding", ["windows-1251", "utf-16", "utf-8"])
def test_the_encoding_is_kept_and_markup_stays_text(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>\r\n' + version_1(unit("<source>Лето</source>\r\n"))
    out = translate_bytes(Scripted("<Été> & co"), text.encode(encoding), name="a.xlf").content
    assert out.decode(encoding).count("\r\n") == 2
    assert "".join(etree.fromstring(out).itertext()).strip() == "Лето<Été> & co"


def test_an_external_entity_is_never_read(tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    text = f'<!DOCTYPE xliff [<!ENTITY e SYSTEM "{private.as_uri()}">]>' + version_1(
        unit("<source>&e;</source>")
    )
    with pytest.raises(DragomanError, match="cannot read this XML"):
        through(Identity(), text, "xliff")


GROWING = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<?xml version="1.0"?>\n<xliff>\n<file></xliff>', "line 3: cannot read this XML"),
        ("<tmx/>", "its root is <tmx>"),
        (
            f'<!DOCTYPE xliff [<!ENTITY e0 "ha">{GROWING}]><xliff>&e9;</xliff>',
            "entities expand past the limit",
        ),
        (version_1(unit(f"<source>{'<g>a ' * 240}{'</g>' * 240}</source>")), "nested more than 100"),
    ],
    ids=["malformed", "another root", "growing entities", "deep"],
)
def test_bad_files_are_refused(text, cause):
    with pytest.raises(DragomanError, match=cause):
        through(Identity(), text, "xliff")


def targets(document):
    return ["".join(one.itertext()) for one in etree.fromstring(document.content).iter("{*}target")]


def shouted(text):
    return translate_bytes(Shouting(), text.encode(), "a.xlf")


def segment(source, rest=""):
    return f"<segment><source>{source}</source>{rest}</segment>"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (version_1(unit('<source>a</source><target state="new">a</target>')), ["A"]),
        (version_1(unit('<source>a</source><target state="needs-translation">b</target>')), ["b"]),
        (version_1(unit('<source>a</source><target state="final"/>')), [""]),
        (version_1('<trans-unit xmlns:m="m" m:locked="true"><source>a</source></trans-unit>'), []),
        (version_2('<segment state="initial"><source>a</source><target>a</target></segment>'), ["A"]),
        (
            version_2(segment('a <sm id="m" translate="no"/>b.') + segment('c.<em startRef="m"/> d')),
            ["A b.", "c. D"],
        ),
        (
            version_2(segment('a <mrk translate="yes">b</mrk> c')).replace('id="u"', 'translate="no"'),
            ["a B c"],
        ),
    ],
)
def test_states_locks_and_markers_say_what_is_translated(text, expected):
    assert targets(shouted(text)) == expected


def test_a_locked_sentence_of_a_unit_stays_empty():
    source = '<seg-source><mrk mtype="seg" mid="1">a.</mrk> <mrk mtype="seg" mid="2">b.</mrk></seg-source>'
    locks = '<s:seg-defs xmlns:s="sdl"><s:seg id="1"/><s:seg id="2" locked="true"/></s:seg-defs>'
    assert targets(shouted(version_1(unit(source + locks)))) == ["A. "]


def test_a_file_for_another_language_is_left():
    german = f'<file target-language="de">{unit("<source>b</source>")}</file></xliff>'
    document = shouted(version_1(unit("<source>a</source>")).replace("</xliff>", german))
    assert (targets(document), len(document.warnings)) == (["A"], 1)


def test_a_translation_past_its_width_is_flagged():
    (warning,) = shouted(
        version_1('<trans-unit maxwidth="2" size-unit="char"><source>one</source></trans-unit>')
    ).warnings
    assert "takes 3, and its maxwidth is 2" in warning


def test_codes_that_may_not_be_reordered_keep_their_order():
    source = version_2(segment('<ph id="1" canReorder="firstNo"/> a <ph id="2" canReorder="no"/> b'))
    document = translate_bytes(Reversing(), source.encode(), "a.xlf")
    assert [code.get("id") for code in etree.fromstring(document.content).find(".//{*}target")] == ["1", "2"]
    assert "must keep their order" in document.warnings[0]
