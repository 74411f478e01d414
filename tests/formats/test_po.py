import shutil
import subprocess

import polib
import pytest

from dragoman.errors import DragomanError
from tests.documents.fakes import Careless, Identity, Reversing, Scripted, Shouting, through, translate_bytes
from tests.translation.scripted import scripted

HEADER = 'msgid ""\nmsgstr ""\n"Language: fr\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
TEMPLATE = r"""#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#, c-format
msgid "Copied %d of %5.1f%% to <a href=\"%s\">the %s folder</a> in %<b>\n"
msgstr ""

#, c-format
msgid "\nUsage: %s <file>\n\t-v\tshow %lu more\n"
msgstr ""

#, c-format
msgid "Read %<PRIu64> bytes from %s"
msgstr ""

#, python-format
msgid "%s has %d new, 5%% more"
msgstr ""

#, python-format
msgid "%(name)s has %(count)d new"
msgstr ""

#, python-brace-format
msgid "Set {name} to {value:>4} in {{braces}}"
msgstr ""

#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

#~ msgid "Gone"
#~ msgstr ""
""".replace(" in %<b>", "")


def filled(translator, msgid, flag=""):
    entry = f"#, {flag}\n" * bool(flag) + f'msgid "{msgid}"\nmsgstr ""\n'
    return polib.pofile(through(translator, HEADER + entry, "po"))[0].msgstr


def check_with_msgfmt(content):
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    command = ["msgfmt", "--check-format", "--use-fuzzy", "-o", "-", "-"]
    run = subprocess.run(command, input=content, capture_output=True, check=False)
    assert run.returncode == 0, run.stderr.decode()


def test_only_empty_entries_change():
    before = '# mine\n#: a.c:1\n#| msgid "Old"\nmsgctxt "menu"\nmsgid ""\n"Open "\n"it"\nmsgstr ""\n'
    after = before.replace("#|", "#, fuzzy\n#|").replace('msgstr ""', 'msgstr "OPEN IT"')
    kept = '\n#, fuzzy\nmsgid "Shut"\nmsgstr   "Fer"\n  "mer"\n\n#~ msgid "Gone"\n#~ msgstr ""\n'
    for line_end in ("\n", "\r\n"):
        source, expected = ((HEADER + text + kept).replace("\n", line_end) for text in (before, after))
        assert through(Shouting(), source, "po") == expected


def test_a_comment_within_an_entry_stays():
    out = through(Shouting(), HEADER + 'msgid "a"\n\n# mine\nmsgstr ""\n', "po")
    assert out == HEADER + '#, fuzzy\nmsgid "a"\n\n# mine\nmsgstr "A"\n'


@pytest.mark.parametrize("translator", [Shouting(), Reversing(), Careless(), Scripted('100% "sûr" {x \\')])
def test_the_result_passes_msgfmt_whatever_the_model_does(translator):
    out = through(translator, TEMPLATE, "po")
    assert all(entry.fuzzy for entry in polib.pofile(out) if not entry.obsolete)
    check_with_msgfmt(out.encode())


@pytest.mark.parametrize("name", ["okapi-AllCasesTest.po", "okapi-DrupalRussianCP1251.po"])
def test_real_catalogues_keep_their_translations(data, name, tmp_path):
    source = tmp_path / "source.po"
    # polib, which judges the result, wants a space in a comment.
    source.write_bytes((data / "formats" / name).read_bytes().replace(b"#Abbr", b"# Abbr"))
    out = translate_bytes(Scripted("Été"), source.read_bytes(), name=name).content
    (tmp_path / name).write_bytes(out)
    for old, new in zip(polib.pofile(source), polib.pofile(tmp_path / name), strict=True):
        assert (old.msgid, old.occurrences, old.comment) == (new.msgid, new.occurrences, new.comment)
        if old.msgstr or any(old.msgstr_plural.values()):
            assert (old.msgstr, old.msgstr_plural, old.flags) == (new.msgstr, new.msgstr_plural, new.flags)
        else:
            assert new.fuzzy
            assert "Été" in new.msgstr + new.msgstr_plural.get(1, "") or new.msgstr == "%1s %2s %3d"


@pytest.mark.parametrize(
    ("language", "forms"),
    [("fr", ["ONE FILE", "%d FILES"]), ("ru", ["%d FILES"] * 3), ("ja", ["%d FILES"])],
)
def test_plural_forms_are_those_of_the_target_language(language, forms):
    out = through(Shouting(target_language=language), TEMPLATE, "po")
    catalogue = polib.pofile(out)
    assert list(catalogue.find("One file").msgstr_plural.values()) == forms
    assert catalogue.metadata["Language"] == language
    check_with_msgfmt(out.encode())


def test_each_plural_form_is_translated_with_a_number_that_takes_it():
    translator = Shouting(target_language="ru")
    out = through(translator, 'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] ""\n', "po")
    assert translator.seen == ["1 file", "2 files", "5 files"]
    assert list(polib.pofile(out)[0].msgstr_plural.values()) == ["%d FILE", "%d FILES", "%d FILES"]


def test_a_half_translated_plural_keeps_its_half():
    entry = 'msgid "%d day"\nmsgid_plural "%d days"\nmsgstr[0] "%d jour"\nmsgstr[1] ""\n'
    assert polib.pofile(through(Shouting(), HEADER + entry, "po"))[0].msgstr_plural == {
        0: "%d jour",
        1: "%d DAYS",
    }


@pytest.mark.parametrize(
    ("flag", "msgid", "expected"),
    [
        ("c-format", "%s has %d", "%2$d has %1$s"),
        ("python-format", "%s has %d", "%s has %d"),
        ("python-format", "%(a)s has %(b)d", "%(b)d has %(a)s"),
        ("python-brace-format", "{} has {:d}", "{1:d} has {0}"),
        ("", "%user has %help_pages", "%help_pages has %user"),
        ("lisp-format", "~A has ~D ~~", "~~ ~A has ~D"),
    ],
)
def test_reordered_messages_still_work(flag, msgid, expected):
    assert filled(Reversing(), msgid, flag) == expected


def test_java_messages_have_their_apostrophes_doubled():
    translator = Scripted("L'eau de {0}")
    assert filled(translator, "It''s from {0}", "java-format") == "L''eau de {0}"
    assert translator.seen == ["It's from {0}"]


@pytest.mark.parametrize(
    ("flag", "msgid", "expected"),
    [
        (
            "",
            "{n, plural, =0 {Wine} one {# cat} other {# files}}",
            "{n, plural, =0 {Vin} one {# chat} other {# fichiers}}",
        ),
        ("", "Open the &door", "Ouvrez le &porte"),
        ("", "The {b}cat{/b} sees {dog}", "Le {b}chat{/b} voit {dog}"),
        ("", "<p>The <b>cat</b></p><p>We wait</p>", "<p>Le <b>chat</b></p><p>Nous attendons</p>"),
        (
            "c-format",
            "The <a href='%s'>cat</a> sees <img src='%s'> now",
            "Le <a href='%s'>chat</a> voit <img src='%s'> vite",
        ),
        ("read-only", "The cat", ""),
    ],
)
def test_the_syntax_of_any_string_is_read_in_a_catalogue(flag, msgid, expected):
    assert filled(scripted(), msgid, flag) == expected


def test_a_catalogue_for_another_language_gets_a_warning():
    document = translate_bytes(Identity("en", "de"), (HEADER + 'msgid "a"\nmsgstr ""').encode(), name="a.po")
    assert document.warnings == ["a.po, line 1: Its language is fr, but the model's is de."]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('msgid "a\nmsgstr ""\n', "line 1 is not a PO keyword"),
        ('msgid "a"\n\nmsgid "b"\nmsgstr ""\n', "line 3 is out of place"),
        ('msgid "a"\n', "line 1 lacks its msgid or msgstr"),
    ],
)
def test_malformed_files_are_refused(text, cause):
    with pytest.raises(DragomanError, match=cause):
        through(Identity(), text, "po")
