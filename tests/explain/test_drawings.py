"""The figure and the terminal's heat map, drawn from set weights."""

import io

import matplotlib
import numpy as np
import pytest
from lxml import etree
from matplotlib import font_manager
from matplotlib.colors import to_rgb
from matplotlib.image import imread

from dragoman.alignment.words import Side
from dragoman.explain.alignment_view import AlignmentView
from dragoman.explain.figure import figure
from dragoman.explain.fonts import Fonts
from dragoman.explain.terminal import heat_map
from dragoman.explain.tokenized import TokenizedText
from dragoman.models.config import AlignmentHeads
from dragoman.pages import palette

UNASSIGNED = "\U0003ff00"  # No font has it.


def sentence(text, language=None):
    pieces = Side.of(text, []).word_texts
    return TokenizedText(Side.of(text, pieces), language, pieces)


def view(source, target, weights=None):
    """By default the first words of the two sides attend to each other, and nothing else does."""
    source, target = sentence(source), sentence(target)
    if weights is None:
        weights = np.zeros((len(target.pieces), len(source.pieces)))
        weights[0, 0] = 1
    weights, heads = np.array(weights), AlignmentHeads(layer=0, heads=(0,), step="input")
    return AlignmentView(source, target, heads, weights, weights, [(0, 0)], np.full(len(weights) + 1, 0.5))


def lines(drawn, width=80):
    return [line.plain for line in heat_map(drawn, "torch", width)]


def glyphs(text):
    """The glyphs of one target word in an SVG file, from left to right."""
    svg = etree.fromstring(figure(view("x", text), "svg"))
    [label] = [comment for comment in svg.iter(etree.Comment) if comment.text.strip() == text]
    return [use.get("{http://www.w3.org/1999/xlink}href") for use in label.getnext().iter("{*}use")]


@pytest.fixture
def devanagari():
    if Fonts(["कि"]).missing:
        pytest.skip("no font for Devanagari; .ci/install-system-packages installs one")


def test_the_terminal_puts_each_word_at_the_end_of_a_line():
    assert lines(view("red car", "voiture rouge", [[0.2, 0.8], [0.4, 0.0]]))[3:7] == [
        "╭ red",
        "│ ╭ car",
        "░░██  50% voiture",
        "▒▒·   50% rouge",
    ]


def test_hebrew_columns_run_from_the_right_in_the_terminal():
    assert lines(view("שלום עולם", "hello"))[3:6] == ["╭ עולם", "│ ╭ שלום", "· ██  50% hello"]


def test_a_long_sentence_fits_a_narrow_terminal_with_no_word_lost():
    words = [f"word{number}" for number in range(60)]
    drawn = lines(view(" ".join(words), "a " + "b" * 90), width=64)[2:]
    assert max(map(len, drawn)) <= 64
    assert [line.split("╭ ")[1] for line in drawn if "╭" in line] == words


def test_control_characters_reach_neither_a_terminal_nor_an_svg_file():
    drawn = view("a\x1b[2J \x00 --> </svg>", "$x^ $ \\b\x07 \u202e")
    assert not set("\x1b\x00\x07\u202e") & set("".join(lines(drawn)))
    assert etree.fromstring(figure(drawn, "svg")).tag.endswith("svg")


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Dragoman טוב", "he", True),
        ("שלום", None, True),
        ("say שלום to her", "en", False),
        ("hi", "he", False),
    ],
)
def test_direction(text, language, expected):
    assert sentence(text, language).right_to_left is expected


@pytest.mark.parametrize(
    ("source", "on_the_right"), [("a b c d e f g h i j", False), ("א ב ג ד ה ו ז ח ט י", True)]
)
def test_the_first_column_stands_where_reading_starts(source, on_the_right):
    pixels = imread(io.BytesIO(figure(view(source, "x y"), "png")))[..., :3]
    upper = pixels[: len(pixels) // 2]  # Clear of the legend.
    _, across = np.nonzero(np.abs(upper - to_rgb(palette.LINK)).max(-1) < 0.01)
    assert (across.mean() > pixels.shape[1] / 2) == on_the_right


def test_hebrew_letters_are_drawn_from_the_right():
    assert glyphs("אב") == glyphs("ב") + glyphs("א")


@pytest.mark.usefixtures("devanagari")
def test_devanagari_is_shaped():
    assert glyphs("कि")[1:] == glyphs("क")  # The vowel is typed after its consonant and drawn before it.
    assert len(glyphs("क्ष")) == 1


@pytest.mark.usefixtures("devanagari")
def test_a_font_installed_after_matplotlib_made_its_list_is_found(monkeypatch):
    manager = font_manager.fontManager
    monkeypatch.setattr(manager, "ttflist", [font for font in manager.ttflist if font.name == "DejaVu Sans"])
    assert not Fonts(["कि"]).missing


def test_a_missing_glyph_gets_one_warning(caplog, recwarn):
    figure(view("a", "b"), "png")
    assert not caplog.records
    figure(view("a", f"b {UNASSIGNED}"), "png")
    assert len(caplog.records) == 1 and f"No installed font has {UNASSIGNED}," in caplog.text
    assert not recwarn


def test_a_figure_is_the_same_whatever_the_users_style():
    plain = figure(view("a b", "c"), "svg")
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black", "svg.fonttype": "none"}):
        assert figure(view("a b", "c"), "svg") == plain


def test_lightness_alone_orders_the_scale():
    for colours, sign in ((palette.HEAT_ON_LIGHT, -1), (palette.HEAT_ON_DARK, 1)):
        luminance = np.array([to_rgb(colour) for colour in colours]) ** 2.2 @ [0.2126, 0.7152, 0.0722]
        assert (sign * np.diff(luminance) > 0.02).all()
