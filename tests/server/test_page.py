import pytest

import sentree

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def percents(phrase):
    return [f"{round(100 * share)}%" for share in phrase.probabilities]


def type_in(page, text):
    page.fill("#text", text)
    expect(page.locator("#phrase b")).to_have_text(text)


def test_it_redraws_as_you_type_and_asks_no_other_host(page, server):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(server.url)
    page.fill("#text", "")
    page.locator("#text").press_sequentially("A real treat")
    expect(page.locator("#phrase b")).to_have_text("A real treat")
    expect(page.locator("svg [data-start]")).to_have_count(5)
    assert all(url.startswith(server.url) for url in asked)


def test_pointing_shows_the_chosen_models_probabilities(page, server):
    page.goto(server.url)
    for model in ["te-rntn", "default"]:
        page.check(f"[value={model}]")
        text = f"😀 The {model} is not good"
        type_in(page, text)
        page.locator("svg text").last.hover()
        word = list(sentree.load(model)(text).sentences[0].walk())[-1]
        expect(page.locator("#phrase b")).to_have_text("good")
        expect(page.locator(".percent")).to_have_text(percents(word))


def test_the_keyboard_reaches_every_part(page, server):
    page.goto(server.url)
    type_in(page, "The plot is good")
    for key, phrase in [
        *[("Tab", "The plot is good")] * 3,  # The models, the sentence, its tree.
        ("ArrowDown", "The plot"),
        ("ArrowRight", "is good"),
        ("ArrowDown", "is"),
        ("ArrowLeft", "The plot"),
        ("ArrowUp", "The plot is good"),
    ]:
        page.keyboard.press(key)
        expect(page.locator("#phrase b")).to_have_text(phrase)


def test_on_a_phone_markup_is_text_and_nothing_sticks_out(page, server):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(server.url)
    type_in(page, "<img src=x onerror=alert(1)> is what a very long review said of " + "x" * 80)
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_it_asks_for_the_token_and_shows_refusals(page, start_server):
    page.goto(start_server(token="s3cret", max_characters=60).url)
    page.fill("#token", "s3cret")
    type_in(page, "Good")
    page.fill("#text", "a" * 61)
    expect(page.get_by_role("alert")).to_contain_text("limit of 60 characters")
    expect(page.locator("svg")).to_have_count(0)
