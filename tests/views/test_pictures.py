from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sentree
from sentree.views.html import page_html
from sentree.views.palette import LOOKS, PAPER
from sentree.views.svg import document_svg, tree_svg

SVG = "{http://www.w3.org/2000/svg}"
# Viénot, Brettel and Mollon (1999): linear RGB as protanopes and deuteranopes see it.
DICHROMATS = [
    [[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]],
    [[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]],
]


def linear(colour):
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def contrast(*colours):
    dark, light = sorted(linear(colour) @ [0.2126, 0.7152, 0.0722] + 0.05 for colour in colours)
    return light / dark


def test_text_has_the_contrast_that_wcag_asks():
    assert min(min(contrast(one.ink, one.fill), contrast(one.text, PAPER)) for one in LOOKS.values()) >= 4.5


@pytest.mark.parametrize("sight", DICHROMATS)
def test_colour_blind_readers_can_tell_the_fills_apart(sight):
    seen = [(sight @ linear(look.fill)).clip(0) ** (1 / 2.2) for look in LOOKS.values()]
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 0.12


def test_each_phrase_is_a_node_with_its_tag_and_colour(long_document):
    sentence = long_document.sentences[0]
    nodes = ElementTree.fromstring(tree_svg(sentence)).findall(f"{SVG}g[@data-start]")
    for node, phrase in zip(nodes, sentence.walk(), strict=True):
        caption, *word = [text.text for text in node.iter(f"{SVG}text")]
        assert caption == f"{phrase.tag} {LOOKS[phrase.label].mark}".strip()
        assert word == ([] if phrase.children else [phrase.text])
        assert node.find(f"{SVG}rect").get("fill") == LOOKS[phrase.label].fill


@given(st.text(st.characters() | st.sampled_from("<>&\"' \x0b\ufffe"), max_size=40))
def test_any_text_gives_well_formed_xml_of_our_own_elements(text):
    picture = ElementTree.fromstring(document_svg(sentree.analyze(text)).encode())
    elements = {element.tag.removeprefix(SVG) for element in picture.iter()}
    assert elements <= {"svg", "g", "path", "rect", "text", "tspan", "title"}


def test_a_notebook_shows_the_first_sentences_and_a_page_all():
    document = sentree.analyze("It is wonderful. " * 12)
    assert document._repr_html_().count("<svg") == 10
    assert "first 10 of 12 sentences" in document._repr_html_()
    assert page_html(document).count("<svg") == 12


def test_in_a_browser_no_nodes_or_words_overlap(page, long_document):
    page.set_content(tree_svg(long_document.sentences[0]))
    boxes = page.locator("rect, text:nth-of-type(2)").evaluate_all(
        "all => all.map(one => one.getBBox()).map(b => [b.x, b.y, b.x + b.width, b.y + b.height])"
    )
    assert len(boxes) > 120
    for one, other in combinations(boxes, 2):
        assert one[2] <= other[0] or other[2] <= one[0] or one[3] <= other[1] or other[3] <= one[1]


def test_in_a_browser_markup_is_only_text_and_a_phone_needs_no_scrolling(page, nasty_document):
    page.set_viewport_size({"width": 360, "height": 640})
    page.set_content(page_html(nasty_document))
    assert page.locator("script, img, [onload]").count() == 0
    assert "<script>alert(1)</script>" in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
