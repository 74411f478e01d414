import pytest
from markdown_it import MarkdownIt

from dragoman.errors import DragomanError
from tests.documents.fakes import Identity, Reversing, Scripted, Shouting, through, translate_bytes
from tests.translation.scripted import scripted

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("---\ntitle: a\n---\n# one #\n\ntwo\n===\n", "---\ntitle: a\n---\n# ONE #\n\nTWO\n===\n"),
        ("```py\nx = 1\n```\n\n    code\n\na `` b`c `` d", "```py\nx = 1\n```\n\n    code\n\nA `` b`c `` D"),
        (
            'a [b *c*](<u v> "t") ![d](p.png) <http://x.org>',
            'A [B *C*](<u v> "T") ![D](p.png) <http://x.org>',
        ),
        (
            "see [one] and [two][r]\n\n[one]: /a\n[r]: /b\n",
            "SEE [ONE][one] AND [TWO][r]\n\n[one]: /a\n[r]: /b\n",
        ),
        ("| a | a \\| b |\n|:--|--:|\n| `x` | c |\n", "| A | A \\| B |\n|:--|--:|\n| `x` | C |\n"),
        (
            "> - one\r\n>   two  \r\n>   Three\\\r\nFour\r\n",
            "> - ONE\r\n>   TWO  \r\n>   THREE\\\r\nFOUR\r\n",
        ),
        ("---\ra: b\r---\rone\rtwo\r", "---\ra: b\r---\rONE\rTWO\r"),
        ("1. a\n\t- [x] b\n", "1. A\n\t- [x] B\n"),
        ("a[^n] b\n\n[^n]: note\n\n    more\n", "A[^n] B\n\n[^n]: NOTE\n\n    MORE\n"),
        ("> [!NOTE]\n> a $x_i$ b :tada: {{ y }}", "> [!NOTE]\n> A $x_i$ B :tada: {{ y }}"),
        ("## a {#b}\n\nat https://x.org/a_b_c now", "## A {#b}\n\nAT https://x.org/a_b_c NOW"),
        ('<p align="c">\n  <img alt="a">\n  b\n</p>\n', '<p align="c">\n  <img alt="A">\n  B\n</p>\n'),
        ("> <div>\n>   a\n> </div>\n", "> <div>\n>   A\n> </div>\n"),
        ("a <kbd>b</kbd> <b>c</b><br>d ~~e~~", "A <kbd>b</kbd> <b>C</b><br>D ~~E~~"),
        ("a \\*b\\* snake_case 2 * 3", "A \\*B\\* SNAKE_CASE 2 \\* 3"),
        ("a snake_case 2 * 3 [sic]", "A SNAKE_CASE 2 * 3 [SIC]"),
        ("[![a](b.svg)](c) d `e\nf` g\nh", "[![A](b.svg)](c) D `e\nf` G\nH"),
        ("***a** b* __c__", "***A** B* __C__"),
    ],
)
def test_only_the_text_changes(source, expected):
    assert through(Shouting(), source, "markdown") == expected


def test_a_wrapped_sentence_is_translated_whole():
    translator = Reversing()
    assert through(translator, "> one **two**\n> [six](u) ten", "markdown") == "> ten [six](u)\n> **two** one"
    assert translator.seen == ["one two six ten"]


@pytest.mark.parametrize("frame", ["{}", "# {}", "- {}", "| {} |\n|---|", "[{}](u)", "**{}**", "![{}](u)"])
@pytest.mark.parametrize(
    "text",
    [
        "# a",
        "1. a",
        "- a",
        "> a",
        "a | b",
        "*a* _b_",
        "[a](b)",
        "`a`",
        "<b>a",
        "a #",
        "---",
        "&amp;",
        "a\\",
        "a]",
    ],
)
def test_syntax_in_a_translation_stays_text(frame, text):
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    out = through(Scripted(text), frame.format("word"), "markdown")
    if frame.startswith("!"):  # The renderer drops escaped characters from an alternative text.
        assert render(out).startswith('<p><img src="u" alt="')
    else:
        assert render(out) == render(frame.format("word")).replace("word", escaped)


def test_emphasis_that_markdown_cannot_spell_becomes_html():
    assert render(through(Scripted("这是红色汽车"), "It is a _red_ car", "markdown")).count("<em>") == 1


def test_a_short_translation_leaves_no_empty_line():
    assert through(Scripted("Oui"), "> one\n> two\n> three\n\nx\n", "markdown") == "> Oui\n\nOui\n"


def test_deep_nesting_is_refused():
    with pytest.raises(DragomanError, match="nested more than 100"):
        through(Identity(), ">" * 5000 + " a", "markdown")


@pytest.mark.parametrize(
    "expected",
    [
        ":::tip\nONE\n:::\n\n:::note TWO\nTHREE\n:::\n\n:::info[FOUR]\n\n::: {.callout-note}\n",
        '??? question\n    ONE\n\n!!! note "TWO"\n\n    THREE\n\n        code\n',
        '=== "ONE"\n\n    TWO\n\n    ```\n    !!! note "code"\n    ```\n',
        "ONE\n: TWO\n",
        "import a from 'b';\nexport const c = 'd';\n\nONE\n\n```js\nimport a from 'b'\n```\nTWO\n",
        'ONE\n{% highlight python %}\nprint("a")\n\nb\n{% endhighlight %}\nTWO\n{% if a %}\nTHREE\n',
        "ONE \\(x + y\\) TWO \\[\\frac{a}{b}\\] THREE",
        "![ONE](a.png){ width=50% .center } [TWO](b){: target=blank} THREE",
        "<Tabs\n  values={[{label: 'a'}]}>\n\nONE {/* a note */}\n",
    ],
)
def test_only_the_text_of_containers_and_extensions_is_translated(expected):
    source = expected
    for word in ("ONE", "TWO", "THREE", "FOUR"):
        source = source.replace(word, word.lower())
    assert through(Shouting(), source, "markdown") == expected


def test_prose_that_opens_like_javascript_is_prose():
    assert through(Shouting(), "import duties rose\n\nexport default rates fell", "markdown").isupper()


def test_mdx_has_no_indented_code():
    page = '<Tab label="{}">\n\n    {}\n\n</Tab>\n'.format
    assert translate_bytes(Shouting(), page("a", "b").encode(), "a.mdx").content.decode() == page("A", "B")


def test_a_link_may_have_template_code_in_its_address():
    source = "Open [the door]({{ site.url }}/cat) now"
    assert through(scripted(), source, "markdown") == "Ouvrez [le porte]({{ site.url }}/cat) vite"
