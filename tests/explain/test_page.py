"""The explorer in Chromium. The fixture fails a test on any script error or request to elsewhere."""

import re

import lxml.etree
import numpy as np
import pytest
from matplotlib.image import imread

from dragoman import Translator
from dragoman.engines.choice import open_engine
from dragoman.models.config import Direction
from tests.browser import browser, page  # noqa: F401
from tests.tiny import PAIRS, inspected, tiny_model

pytestmark = pytest.mark.slow
SOURCE, TARGET = PAIRS[0]
CORNER = "c => [...c.getContext('2d').getImageData(0, 0, 1, 1).data]"


@pytest.fixture
def tab(page):  # noqa: F811
    return page


@pytest.fixture
def show(tab, tmp_path):
    def open_file(explanation):
        explanation.save(tmp_path / "page.html")
        tab.goto((tmp_path / "page.html").as_uri())
        return explanation.to_json()

    return open_file


def texts(tab, selector):
    return tab.locator(selector).all_text_contents()


def lefts(tab, selector):
    return tab.locator(selector).evaluate_all("nodes => nodes.map(node => node.getBoundingClientRect().left)")


def weight_at(tab, row, column):
    rows, columns = (tab.locator(f"#{name} .unit").count() for name in ("rows", "columns"))
    box = tab.locator("#grid").bounding_box()
    tab.hover(
        "#grid",
        position={"x": box["width"] * (column + 0.5) / columns, "y": box["height"] * (row + 0.5) / rows},
    )
    return float(tab.inner_text("#readout").split()[-1])


@pytest.mark.usefixtures("sharp_attention")
def test_it_opens_on_the_alignment_and_hovering_lights_the_linked_words(tab, show, tiny_translator):
    data = show(tiny_translator().explain(SOURCE, TARGET))
    links, words = data["alignment"]["links"], texts(tab, "#columns .unit")
    assert tab.inner_text("#title") == "Word alignment"
    assert tab.locator("#dots circle").count() == tab.locator("#curves path").count() == len(links) > 0

    row = links[0][1]
    tab.locator("#rows .unit").nth(row).hover()
    linked = [words[source] for source, target in links if target == row]
    assert texts(tab, "#columns .lit") == texts(tab, "#column-labels .lit") == linked
    assert weight_at(tab, row, links[0][0]) == pytest.approx(
        data["alignment"]["words"][row][links[0][0]], abs=0.006
    )
    tab.hover("h1")
    assert not texts(tab, ".lit, .active")


@pytest.mark.usefixtures("sharp_attention")
def test_the_keyboard_reaches_words_cells_and_heads(tab, show, tiny_translator):
    data = show(tiny_translator().explain(SOURCE, TARGET))
    column = data["alignment"]["links"][-1][0]
    for key in ["Tab"] * 5 + ["ArrowRight"] * column:  # The theme, three controls, then the source.
        tab.keyboard.press(key)
    assert texts(tab, "#columns .active") == [data["source"]["words"][column]["text"]]
    linked = texts(tab, "#rows .lit")
    tab.keyboard.press("ArrowDown")
    assert texts(tab, "#rows .active")[0] in linked

    for key in ("Tab", "Tab", "Tab", "ArrowDown", "ArrowRight", "ArrowRight"):  # Past the two Save buttons.
        tab.keyboard.press(key)
    assert tab.inner_text("#readout").startswith("voiture looks at car")
    tab.locator("#heads button").first.focus()
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        tab.keyboard.press(key)
    assert tab.inner_text("#title") == "Cross attention · layer 2, head 3"


def test_each_head_shows_the_networks_own_weights(tab, show):
    model, direction = tiny_model(), Direction(source="en", target="fr", prompt="Merci.")
    engine = open_engine(model, "torch", 1)
    data = show(Translator(model, direction, engine).explain(SOURCE, TARGET))
    source = [*model.frame(direction).lead, *model.source.encode(SOURCE), model.source.end]
    truth = inspected(engine, source, model.target.encode(TARGET)).attention

    tab.get_by_label("Subwords").check()
    for kind, weights in truth.items():
        tab.locator(f"[value={kind}]").check()
        tab.get_by_title("Layer 2, head 3").click()
        row, column = np.unravel_index(weights[1, 2, 1:].argmax(), weights[1, 2, 1:].shape)
        assert weight_at(tab, row + 1, column) == pytest.approx(weights[1, 2, row + 1, column], abs=0.01)

    tab.get_by_label("Words", exact=True).check()
    tab.locator("[value=cross]").check()
    tab.select_option("[name=head]", label="mean")
    tab.select_option("[name=step]", "output")
    assert texts(tab, "#columns .special") == ["⟨prompt⟩", "⟨end⟩"]
    rows, lead = data["target"]["words"][1]["tokens"], len(model.frame(direction).lead)
    assert weight_at(tab, 1, 0) == pytest.approx(truth["cross"][1][:, rows, :lead].sum(-1).mean(), abs=0.01)
    tab.uncheck("[name=marks]")
    assert not texts(tab, ".special")


def test_a_word_shows_its_tokens_among_their_alternatives(tab, show, tiny_translator):
    data = show(tiny_translator().explain(SOURCE, TARGET))
    tab.locator("#rows .unit").nth(1).hover()
    tokens = [data["target"]["tokens"][index] for index in data["target"]["words"][1]["tokens"]]
    assert "".join(texts(tab, "#choices .chosen bdi")).replace("·", "") == "voiture"
    assert tab.locator("#choices li").count() == 6 * len(tokens)
    shown = float(re.search(r"([\d.]+)%", texts(tab, "#choices li > :last-child")[0])[1])
    best = max(tokens[0]["probability"], tokens[0]["alternatives"][0]["probability"])
    assert shown == pytest.approx(100 * best, abs=0.5)


def test_a_recurrent_model_offers_only_what_it_has(tab, show, tiny_translator):
    show(tiny_translator("bahdanau", self_attention="encoder").explain(SOURCE, TARGET))
    assert texts(tab, "#kind label") == ["Alignment", "Cross", "Encoder"]
    tab.locator("[value=encoder]").check()
    tab.get_by_title("Layer 1, head 4").click()
    tab.locator("[value=cross]").check()
    assert tab.inner_text("#title") == "Cross attention · layer 1, head 1"


def test_hebrew_runs_from_the_right_round_a_latin_name(tab, show, tiny_translator):
    show(tiny_translator(source="he", target="ne").explain("נסענו אל New York", "विद्यार्थीहरू क्षेत्रमा छन्"))
    assert np.argsort(lefts(tab, "#columns .unit")).tolist() == [2, 3, 1, 0]
    assert np.argsort(lefts(tab, "#column-labels div")).tolist() == [3, 2, 1, 0]
    assert texts(tab, "#rows .unit") == ["विद्यार्थीहरू", "क्षेत्रमा", "छन्"]
    tab.hover("#grid", position={"x": 3, "y": 3})
    assert texts(tab, "#columns .active") == ["York"]
    tab.locator("#columns .unit").first.press("ArrowLeft")
    assert texts(tab, "#columns .active") == ["אל"]


def test_markup_stays_text_also_in_a_notebook(tab, tiny_translator):
    text = '</title></script><script>document.body.remove()</script><!--<img src="x"> {body} &amp;'
    tab.set_content(tiny_translator().explain(text, text)._repr_html_())
    frame = tab.frame_locator("iframe")
    frame.locator("#rows .unit").first.hover()
    assert (
        frame.locator("#columns").text_content().strip()
        == frame.locator("#rows").text_content().strip()
        == text
    )
    assert (frame.locator("script").count(), frame.locator("img").count()) == (2, 0)


def test_dark_follows_the_system_and_the_button(tab, show, tiny_translator):
    def look():
        ground = tab.evaluate("getComputedStyle(document.body).backgroundColor")
        return ground, tab.locator("#grid canvas").evaluate(CORNER)

    show(tiny_translator().explain(SOURCE, TARGET))
    light = look()
    tab.emulate_media(color_scheme="dark")
    tab.reload()
    assert all(one != other for one, other in zip(look(), light, strict=True))
    tab.click("#theme")
    assert look() == light


@pytest.mark.parametrize("width", [1280, 375])
def test_sixty_words_stay_legible_and_inside_the_page(tab, show, tiny_translator, width):
    tab.set_viewport_size({"width": width, "height": 800})
    show(tiny_translator().explain(" ".join([SOURCE[:-1]] * 10), " ".join([TARGET[:-1]] * 10)))
    assert np.diff(lefts(tab, "#column-labels div")).min() >= 12
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    assert (tab.locator("#scroller.scrolls").count() == 0) == (width == 1280)
    assert max(lefts(tab, "#rows .unit")) < width


def test_the_decoders_mask_is_drawn_and_named(tab, show, tiny_translator):
    show(tiny_translator().explain(SOURCE, TARGET))
    assert not tab.is_visible("#mask") and not tab.is_visible("#mask-key")
    tab.locator("[value=decoder]").check()
    assert tab.inner_text("#mask-key").strip() == "masked"
    count, box = tab.locator("#rows .unit").count(), tab.locator("#grid").bounding_box()
    is_hatched = "([x, y]) => document.elementsFromPoint(x, y).some(node => node.id === 'mask')"
    for row, column in [(0, 1), (1, 1), (2, 1), (2, 4), (4, 4)]:
        cell = box["width"] / count
        tab.hover("#grid", position={"x": cell * (column + 0.5), "y": cell * (row + 0.5)})
        box = tab.locator("#grid").bounding_box()
        point = [box["x"] + cell * (column + 0.5), box["y"] + cell * (row + 0.5)]
        assert tab.evaluate(is_hatched, point) == ("masked" in tab.inner_text("#readout")) == (column > row)


def test_one_click_finds_the_least_sure_word_and_it_stays_chosen(tab, show, tiny_translator):
    target = show(tiny_translator().explain(SOURCE, TARGET))["target"]
    chances = [
        np.prod([target["tokens"][t]["probability"] for t in word["tokens"]]) for word in target["words"]
    ]
    word = target["words"][np.argmin(chances)]["text"]
    tab.locator("[value=encoder]").check()
    tab.get_by_role("button", name="Find the least sure word").click()
    assert texts(tab, "#rows .active") == [word]
    for control in ("[value=cross]", "[value=encoder]", "[value=decoder]"):
        tab.locator(control).check()
        assert texts(tab, "#rows .active") == ([] if "encoder" in control else [word])
    tab.get_by_label("Subwords").check()
    [piece] = texts(tab, "#rows .active")
    assert piece in f"␣{word}"
    tab.keyboard.press("Escape")
    assert not texts(tab, ".active")


def test_a_clicked_source_word_follows_into_the_encoders_view(tab, show, tiny_translator):
    show(tiny_translator().explain(SOURCE, TARGET))
    tab.locator("#columns .unit").nth(2).click()
    tab.locator("[value=encoder]").check()
    assert texts(tab, "#columns .active") == ["car"]


@pytest.mark.parametrize("width", [1280, 375])
def test_the_readout_is_in_view_at_the_far_end_of_a_long_map(tab, show, tiny_translator, width):
    tab.set_viewport_size({"width": width, "height": 600})
    show(tiny_translator().explain(" ".join([SOURCE[:-1]] * 10), " ".join([TARGET[:-1]] * 10)))
    for row in (0, 55):
        tab.locator("#row-labels div").nth(row).hover()
        box = tab.locator("#readout").bounding_box()
        assert "looks at" in tab.inner_text("#readout") and 0 <= box["y"] <= 600 - box["height"]


def test_a_word_with_no_link_shows_its_attention(tab, show, tiny_translator):
    data = show(tiny_translator().explain(SOURCE, TARGET))
    weights = np.array(data["alignment"]["words"])
    row = min(set(range(len(weights))) - {target for _, target in data["alignment"]["links"]})
    tab.locator("#rows .unit").nth(row).click()
    strongest = data["source"]["words"][weights[row].argmax()]["text"]
    assert f"has no link. It looks at {strongest} {weights[row].max():.2f}" in tab.inner_text("#readout")
    assert strongest in texts(tab, "#columns .lit") and tab.locator("#curves .lit").count()


@pytest.mark.parametrize("width", [1280, 375])
def test_long_words_are_not_clipped(tab, show, tiny_translator, width):
    tab.set_viewport_size({"width": width, "height": 800})
    word = "Donaudampfschifffahrtsgesellschaftskapitän"
    show(tiny_translator().explain(f"The {word}", f"Le {word} dort."))
    labels = tab.locator("#map bdi")
    assert labels.evaluate_all("nodes => nodes.every(node => node.scrollWidth <= node.clientWidth + 1)")
    assert (
        min(labels.evaluate_all("nodes => nodes.map(node => parseFloat(getComputedStyle(node).fontSize))"))
        >= 12
    )
    label, card = tab.locator("#column-labels bdi").last.bounding_box(), tab.locator("#map").bounding_box()
    assert card["y"] <= label["y"] and label["x"] + label["width"] <= card["x"] + card["width"]
    assert tab.evaluate("document.documentElement.scrollWidth") <= width


def test_the_view_on_screen_is_saved_as_svg_and_png(tab, show, tiny_translator):
    show(tiny_translator().explain(SOURCE, TARGET + " <b>&"))
    tab.locator("[value=decoder]").check()
    tab.get_by_title("Layer 2, head 3").click()
    files = {}
    for format in ("SVG", "PNG"):
        with tab.expect_download() as download:
            tab.get_by_role("button", name=format).click()
        assert download.value.suggested_filename == f"decoder-self-attention-layer-2-head-3.{format.lower()}"
        files[format] = download.value.path()
    svg, labels = lxml.etree.parse(files["SVG"]).getroot(), texts(tab, "#row-labels bdi")
    assert svg.xpath("*[local-name()='text']/text()")[:1] == [tab.inner_text("#title")]
    assert svg.xpath("*[local-name()='text']/text()")[2:] == labels + labels
    assert len(svg.xpath("*[@fill='url(#hatching)']")) == len(labels) * (len(labels) - 1) / 2
    picture = imread(files["PNG"], "png")
    assert picture.shape[0] == 3 * int(svg.get("height")) and picture[..., :3].std() > 0.05
