"""The questions that end a reading page: on a phone with no network, and by keyboard."""

import shutil

import pytest
from playwright.sync_api import expect

from helpers.course.assignment.concepts import read_concepts
from helpers.course.shipped import template
from tests.site.own_lecture import build, lecture

pytestmark = pytest.mark.browser

UNITS = sorted((template() / "source/practice").iterdir())


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("quiz")
    shutil.copytree(UNITS[0].parent, root / "source/practice")
    for unit in UNITS:
        lecture(root, unit.name, "# A lecture", *{f"## {concept.see[1]}" for concept in read_concepts(unit)})
    lecture(root, "glossary", "# Glossary")
    return build(root, "--still")


@pytest.fixture
def phone(browser):
    with browser.new_context(offline=True, viewport={"width": 390, "height": 760}, has_touch=True) as context:
        yield context.new_page()


def test_every_option_gets_its_own_verdict_and_fits_the_screen(site, phone):
    answer_all = """form => [...form.elements.answer].map(radio => {
        radio.click(); form.querySelector("button").click(); return form.querySelector("[role=status]").innerText })"""
    for number, unit in enumerate(UNITS, start=1):
        phone.goto((site / f"lecture-{number}.html").as_uri())
        for form, concept in zip(phone.locator(".quiz form").all(), read_concepts(unit), strict=True):
            said = form.evaluate(answer_all)
            assert [text.startswith("Right.") for text in said] == [option.is_right for option in concept.options]
            assert len(set(said)) == len(said) and not any("$" in text for text in said)
        assert phone.evaluate("document.documentElement.scrollWidth") <= 390
        assert min(phone.locator(".quiz label").evaluate_all("all => all.map(each => each.offsetHeight)")) >= 44
    phone.goto((site / "lecture-glossary.html").as_uri())
    expect(phone.locator(".quiz")).to_have_count(0)


def test_a_question_is_answered_by_keyboard_and_has_names_for_a_screen_reader(site, phone):
    phone.goto((site / "lecture-2.html").as_uri())
    concept, form = read_concepts(UNITS[1])[0], phone.locator(".quiz form").first
    status, group = form.get_by_role("status"), phone.get_by_role("radiogroup", name=concept.title)
    expect(group).to_have_accessible_description(concept.prompt)
    phone.get_by_role("button", name="Check question 1").press("Enter")
    expect(status).to_have_text("Choose an answer first.")
    for key in ("Shift+Tab", "Space"):
        phone.keyboard.press(key)
    for _ in concept.options:
        phone.keyboard.press("ArrowDown")
        expect(status).to_be_empty()
        phone.keyboard.press("Enter")
        [chosen] = [each for each in concept.options if group.get_by_role("radio", name=each.text).is_checked()]
        expect(status).to_contain_text(chosen.explanation)
    group.get_by_text(next(each.text for each in concept.options if not each.is_right)).tap()
    form.get_by_role("button").tap()
    status.get_by_role("link").tap()
    expect(phone.locator("h2:target")).to_contain_text(concept.see[1])


def test_an_option_that_is_only_a_formula_has_a_name_too(site, phone):
    phone.goto((site / "lecture-2.html").as_uri())
    nodes = phone.context.new_cdp_session(phone).send("Accessibility.getFullAXTree")["nodes"]
    names = [node["name"]["value"].strip() for node in nodes if node.get("role", {}).get("value") == "radio"]
    assert len(set(names)) == sum(len(concept.options) for concept in read_concepts(UNITS[1])) and all(names)
    assert "16 0 0 4" in names
