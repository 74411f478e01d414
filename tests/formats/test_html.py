import pytest

from dragoman.errors import DragomanError
from tests.documents.fakes import Identity, Scripted, Shouting, through, translate_bytes


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<P CLASS=a>one<p>two</P >", "<P CLASS=a>ONE<p>TWO</P >"),
        ("<script>if (a<b) go('<p>x')</script>one", "<script>if (a<b) go('<p>x')</script>ONE"),
        (
            "<style>p{a:b}</style><pre>a <b>b</b></pre><!-- c -->d",
            "<style>p{a:b}</style><pre>a <b>b</b></pre><!-- c -->D",
        ),
        ("a <code>b &lt; <i>c</i></code> d", "A <code>b &lt; <i>c</i></code> D"),
        ('a <span translate="no">b <b>c</b></span> d', 'A <span translate="no">b <b>c</b></span> D'),
        ('<p translate=no title="t">a<p>b', '<p translate=no title="t">a<p>B'),
        (
            "<div translate=no>a <p translate=yes>b</p> c</div>d",
            "<div translate=no>a <p translate=yes>B</p> c</div>D",
        ),
        ('<ul><li class="x notranslate">a<li>b</ul>', '<ul><li class="x notranslate">a<li>B</ul>'),
        ("<title>a &amp; b</title>", "<title>A &amp; B</title>"),
        ("<img src=a.png alt=cat title='a > b'>", "<img src=a.png alt=\"CAT\" title='A &gt; B'>"),
        ('a <a href="u" title="t"><img alt="i"></a> b', 'A <a href="u" title="T"><img alt="I"></a> B'),
        ('<textarea placeholder="p">v</textarea>', '<textarea placeholder="P">v</textarea>'),
        (
            '<input value="v"><input type=submit value="go">',
            '<input value="v"><input type=submit value="GO">',
        ),
        ('<meta name="description" content="d">', '<meta name="description" content="D">'),
        ("a <svg><g><text>t</text></g></svg> b", "A <svg><g><text>t</text></g></svg> B"),
        ("a&nbsp;b {{ user.name }} 1 < 2", "A&nbsp;B {{ user.name }} 1 &lt; 2"),
        ("<b>a <i>b</b> c</i> <a href='", "<b>A <i>B</b> C</i> <a href='"),
        ("<a href=x><div>a</div> b</a>", "<a href=x><div>A</div> B</a>"),
        ("<p><font>a" * 600, "<p><font>A" * 600),
    ],
    ids=lambda text: text[:30],
)
def test_only_the_text_changes(source, expected):
    assert through(Shouting(), source, "html") == expected


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("<p>The red\n   car <b>is</b>\r\nFast.</p>", ["The red car is Fast."]),
        (
            "<p>Main Street<br>Oslo</p><h1>Build faster<br>websites</h1>",
            ["Main Street\nOslo", "Build faster websites"],
        ),
        ("<nav><a>Home</a> <a>About us</a></nav>", ["Home\n \nAbout us"]),
        ("<p><span>The red</span><span> car</span></p>", ["The red car"]),
        ("<p><img src=a> Press <img src=b> now</p>", ["Press \ufffc now"]),
        ("<p>It is true.<sup><a href=#n>[1]</a></sup> Yes.</p>", ["It is true. Yes."]),
    ],
)
def test_what_the_model_sees(source, seen):
    through(translator := Identity(), source, "html")
    assert translator.seen == seen


@pytest.mark.parametrize(
    ("source", "languages", "expected"),
    [
        ("<html>", ("en", "fr"), '<html lang="fr">'),
        ("<html lang='en-GB' xml:lang=en>", ("en", "he"), '<html lang=\'he\' xml:lang="he" dir="rtl">'),
        ('<html dir="rtl"><body dir="rtl">', ("ar", "fr"), '<html dir="ltr" lang="fr"><body dir="ltr">'),
        ('<p lang="en"><i lang="la">', ("en", "fr"), '<p lang="fr"><i lang="la">'),
        ("<p>", ("en", "he"), "<p>"),
    ],
)
def test_language_and_direction(source, languages, expected):
    assert through(Identity(*languages), source, "html") == expected


def test_markup_in_a_translation_stays_text():
    out = through(Scripted('<script>"a" & b'), '<p title="t">Hello</p>', "html")
    assert out == '<p title="&lt;script&gt;&quot;a&quot; &amp; b">&lt;script&gt;"a" &amp; b</p>'


def test_a_declared_code_page_is_kept_and_can_spell_anything():
    page = '<meta charset="windows-1251"><p>Лето</p><!-- Да -->'.encode("cp1251")
    out = translate_bytes(Scripted("Été", source_language="ru"), page, name="a.html").content
    assert out.decode("cp1251") == '<meta charset="windows-1251"><p>&#201;t&#233;</p><!-- Да -->'


@pytest.mark.parametrize("page", ["<div>" * 600, "<b>a " * 150 + "</b>" * 150], ids=["blocks", "inline"])
def test_deep_nesting_is_refused(page):
    with pytest.raises(DragomanError, match=r"sample: its markup is nested more than \d+ levels"):
        through(Identity(), page, "html")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (
            '<i class="material-icons" title="t">delete</i> a',
            '<i class="material-icons" title="T">delete</i> A',
        ),
        ("a <mat-icon>home</mat-icon>", "A <mat-icon>home</mat-icon>"),
        (
            '<p class=notranslate>a <b class="translate">b</b>',
            '<p class=notranslate>a <b class="translate">B</b>',
        ),
        ("<option> a &amp; b<option value=c>d", '<option value="a &amp; b"> A &amp; B<option value=c>D'),
        ('<th abbr="a" aria-description="b">', '<th abbr="A" aria-description="B">'),
    ],
)
def test_what_a_program_reads_stays(source, expected):
    assert through(Shouting(), source, "html") == expected


@pytest.mark.parametrize(
    ("source", "seen"),
    [
        ("It works.<sup>12</sup> It is old<sup>3, 4</sup>.", "It works. It is old."),
        ("It is 5 m<sup>2</sup>.", "It is 5 m2."),
        ("Press <button>Save</button> now.", "Press Save now."),
        ("Do you agree<button>Yes</button>", "Do you agree\nYes"),
        ("You have <my-count>3</my-count> files.", "You have 3 files."),
        ("<my-tab>One</my-tab><my-tab>Two</my-tab>", "One\n\nTwo"),
        ("A <ruby>house<rp>(</rp><rt>home</rt><rp>)</rp></ruby> is big.", "A house is big."),
    ],
)
def test_sentences_are_neither_cut_nor_glued(source, seen):
    out = through(translator := Shouting(), source, "html")
    assert (translator.seen, out.lower()) == ([seen], source.lower())


@pytest.mark.parametrize(
    ("label", "encoding", "text"), [("gb2312", "gbk", "镕"), ("Shift_JIS", "cp932", "①㈱")]
)
def test_a_charset_means_what_it_does_to_a_browser(label, encoding, text):
    page = f'<meta charset="{label}"><p>{{}} {text}'
    out = translate_bytes(Shouting(), page.format("a").encode(encoding), "a.html").content
    assert out == page.format("A").encode(encoding)
