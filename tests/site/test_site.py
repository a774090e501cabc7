import base64
import io
import re

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from helpers.course.errors import CourseError
from helpers.course.site import build as building
from helpers.course.site import fit
from tests.site.own_lecture import build, lecture

PREDICT = "**Predict.** Up or down?\n\n<details><summary>Show the answer</summary>\n\nDown.\n\n</details>"


def read(site, name):
    return BeautifulSoup((site / name).read_text(encoding="utf-8"), "html.parser")


def slides(site):
    """What the room sees of each slide of lecture 1."""
    page = read(site, "lecture-1-slides.html")
    for unseen in page.select("summary"):
        unseen.extract()
    return [" ".join(items.text.split()) for items in page.select(".items")]


def png():
    Image.effect_noise((200, 100), 60).save(file := io.BytesIO(), "PNG")
    return base64.b64encode(file.getvalue()).decode()


def figure(source="plt.plot(x)", **metadata):
    metadata["image/png"] = {"alt": 'A "noisy" figure'}
    return new_code_cell(source, outputs=[new_output("display_data", {"image/png": png()}, metadata=metadata)])


def typed(slide_type, text, **metadata):
    return new_markdown_cell(text, metadata={"slideshow": {"slide_type": slide_type}, **metadata})


def test_the_slide_types_choose_what_the_room_sees(tmp_path):
    kinds = ["slide", "-", "notes", "skip", "fragment", "subslide"]
    lecture(tmp_path, "01-a", "# A", typed("skip", "## B"), *(typed(kind, f"A {kind}.") for kind in kinds))
    site = build(tmp_path, "--still")
    assert slides(site) == ["", "A slide. A -. A fragment.", "A subslide."]
    second = read(site, "lecture-1-slides.html").select("section")[1]
    assert [second.select_one(part).text.strip() for part in ("h2", ".notes", "[data-step]")] == [
        "B",
        "A notes.",
        "A fragment.",
    ]
    assert all(f"A {kind}." in read(site, "lecture-1.html").main.text for kind in kinds)


def test_a_lecture_without_slide_types_keeps_every_word(tmp_path):
    paragraph = " ".join(f"Sentence {number} says something of its own." for number in range(20))
    lecture(tmp_path, "01-a", "# A", f"## B\n\n{paragraph}", "More.", "## C\n\nLast.")
    assert slides(build(tmp_path, "--still")) == ["", f"{paragraph} More.", "Last."]


def test_an_answer_and_all_after_it_wait_for_a_key(tmp_path):
    lecture(tmp_path, "01-a", "# A\n\n## B\n\nFirst.", PREDICT, "Then.")
    items = read(build(tmp_path, "--still"), "lecture-1-slides.html").select(".items > *")
    assert [item.get("data-step") for item in items] == [None, None, "1", "1"]


def test_an_optional_section_is_only_on_the_reading_page(tmp_path):
    cells = [
        "## B (optional)\n\nb",
        "### C\n\nc",
        typed("notes", "n"),
        "## D\n\nd",
        "### E (optional)",
        "e",
        "### F\n\nf",
    ]
    lecture(tmp_path, "01-a", "# A", *cells)
    site = build(tmp_path, "--still")
    assert slides(site) == ["", "d", "f"] and not read(site, "lecture-1-slides.html").select(".notes")
    assert [part.text.strip() for part in read(site, "lecture-1.html").select(".prose")] == list("bcndef")


def test_show_repeats_a_figure_on_the_slide_only(tmp_path):
    drawn = figure()
    lecture(tmp_path, "01-a", "# A", drawn, typed("slide", "## B\n\nLook.", show=drawn.id))
    site = build(tmp_path, "--still")
    last = read(site, "lecture-1-slides.html").select("section")[-1]
    assert [item["class"][0] for item in last.select(".items > *")] == ["figure", "prose"]
    assert len(read(site, "lecture-1.html").select("img")) == 1


def test_drawing_code_is_folded_and_maths_and_alt_text_survive(tmp_path):
    lecture(tmp_path, "01-a", "# A\n\n## B\n\n$$a_1 < b_1$$", new_code_cell("total = 3"), figure())
    site = build(tmp_path, "--still")
    assert slides(site)[-1] == "a1<b1 total = 3"
    for page in (read(site, "lecture-1.html"), read(site, "lecture-1-slides.html")):
        assert page.select("math msub") and "plt.plot(x)" in page.select_one(".folded, .listing").text
        assert page.img["alt"] == 'A "noisy" figure' and (site / page.img["src"]).is_file()


def test_the_bar_of_a_mean_is_set_as_an_accent(tmp_path):
    lecture(tmp_path, "01-a", r"The mean is $\bar{\mathbf x}$.")
    assert read(build(tmp_path, "--still"), "lecture-1.html").select_one("mover[accent=true]").text == "x‾"


@pytest.mark.parametrize(
    "latex, selector, text",
    [
        (r"\mathbb R \mathcal N", "math", "ℝ𝒩"),
        (r"a \sim b", "mo", "∼"),
        (r"a \label{eq:one}", "math", "a"),
        (r"\boxed{a}", ".boxed", "a"),
        (r"\begin{gather} a \\ b \end{gather}", "mtr + mtr", "b"),
        (r"\norm{\R}", "math", "‖ℝ‖"),
        (r"\renewcommand{\R}{Q} \norm{\R}", "math", "‖Q‖"),
    ],
)
def test_an_authors_latex_is_typeset(tmp_path, capsys, latex, selector, text):
    macros = r"$\newcommand{\R}{\mathbb{R}} \newcommand{\norm}[1]{\|#1\|} \def\loop{\loop\loop}$"
    lecture(tmp_path, "01-a", macros, f"$${latex}$$")
    assert read(build(tmp_path, "--still"), "lecture-1.html").select_one(selector).text == text
    assert "typeset" not in capsys.readouterr().out


@pytest.mark.parametrize("formula", [r"$\unknown x$", r"$\eqref{a}$", r"$\cancel{x}$", r"$\def\a{\a\a}\a$", "$x^$"])
def test_a_formula_that_cannot_be_typeset_is_named_and_shown_as_typed(tmp_path, capsys, formula):
    lecture(tmp_path, "01-a", f"See {formula}.")
    assert slides(build(tmp_path, "--still")) == [f"See {formula}."]
    assert f"01-a.ipynb: this formula could not be typeset: {formula}" in capsys.readouterr().out


def test_the_output_that_settles_a_prediction_is_folded(tmp_path):
    lecture(tmp_path, "01-a", figure(), PREDICT, figure(), "So.", figure())
    images = read(build(tmp_path, "--still"), "lecture-1.html").select("img")
    assert [bool(image.find_parent("details")) for image in images] == [False, True, False]


def test_a_notebook_that_is_all_skipped_has_only_a_reading_page(tmp_path):
    lecture(tmp_path, "glossary", typed("skip", "# Glossary\n\nWords."))
    site = build(tmp_path, "--still")
    assert {path.name for path in site.glob("*.html")} == {"index.html", "lecture-glossary.html"}
    assert not any(read(site, path.name).select("a[href*=slides]") for path in site.glob("*.html"))


def test_without_a_browser_it_says_that_the_fit_is_unchecked(tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "BROWSERS", ())
    [remark] = fit.fit_remarks({"01-a.ipynb": tmp_path / "slides.html"})
    assert remark == "The slides were not checked for fit: that needs Chrome, Chromium or Edge."


def test_pages_link_to_their_neighbours_and_sections(tmp_path):
    lecture(tmp_path, "2-b", "# B\n\n## Choosing λ\n\n## Choosing λ")
    lecture(tmp_path, "10-c", "# C\n\n[back](2-b.ipynb#Choosing-λ) and [practice](../practice/c.ipynb)")
    lecture(tmp_path, "Guest talk", "No title.")
    site = build(tmp_path, "--still")
    second, tenth = read(site, "lecture-2.html"), read(site, "lecture-10.html")
    assert [link["href"] for link in second.select(".contents a")] == ["#choosing-λ", "#choosing-λ-2"]
    assert [heading["id"] for heading in second.select("h2")] == ["choosing-λ", "choosing-λ-2"]
    assert [link["href"] for link in tenth.select("a[rel]")] == ["lecture-2.html", "lecture-guest-talk.html"]
    assert [link["href"] for link in tenth.select(".prose a")] == ["lecture-2.html#choosing-λ"]
    assert "practice (practice/c.ipynb)" in tenth.text


def test_every_section_has_an_address_of_its_own(tmp_path):
    lecture(tmp_path, "01-a", "# A", "## B", "## B", "## B 2", "## Quiz")
    headings = read(build(tmp_path, "--still"), "lecture-1.html").select("h2")
    assert [heading["id"] for heading in headings] == ["b", "b-2", "b-2-2", "quiz-2"]


def test_pictures_come_along_only_from_the_lectures_folder(tmp_path, capsys):
    text = "![pasted](attachment:a.png) ![beside](my%20b.png) ![private](../../c.png) ![far](https://example.org/d.png)"
    path = lecture(tmp_path, "01-a", new_markdown_cell(text, attachments={"a.png": {"image/png": png()}}))
    path.with_name("my b.png").write_bytes(b"beside")
    (tmp_path / "c.png").write_bytes(b"private")
    site = build(tmp_path, "--still")
    images = read(site, "lecture-1.html").select("img")
    assert [image["alt"] for image in images if (site / image["src"]).is_file()] == ["pasted", "beside"]
    assert len(images) == 2 and capsys.readouterr().out.count("is left out") == 2


@pytest.mark.parametrize("unit", ["2", "02", "PS2", "ps2-b", "lecture 2", "release/lectures/02-b.ipynb"])
def test_only_the_named_units_stay_on_the_site(tmp_path, unit):
    lecture(tmp_path, "01-a", "# A", figure())
    lecture(tmp_path, "02-b", "# B")
    site = build(tmp_path, "--still")
    (site / "mine.txt").touch()
    build(tmp_path, "--still", unit)
    names = {path.name for path in site.glob("[!.]*")}
    assert names == {"assets", "index.html", "lecture-2.html", "lecture-2-slides.html", "mine.txt"}


def test_asides_can_be_turned_off(tmp_path):
    lecture(tmp_path, "01-a", "# A", new_markdown_cell("An aside.", metadata={"tags": ["source-aside"]}))
    assert "An aside." in read(build(tmp_path, "--still"), "lecture-1.html").text
    (tmp_path / "nbgrader_config.py").write_text("c.Course.source_asides = False")
    assert "An aside." not in read(build(tmp_path, "--still"), "lecture-1.html").text


def test_frames_are_made_coarser_to_keep_a_lecture_within_its_size(tmp_path, monkeypatch, capsys):
    frames = [(str(number), png()) for number in range(10)]
    lecture(tmp_path, "01-a", "# A", figure(slider={"label": "k", "start": 0, "frames": frames}))

    def size():
        return sum(path.stat().st_size for path in (build(tmp_path, "--still") / "lecture-1").iterdir())

    half = size() // 2
    monkeypatch.setattr(building, "MOST_BYTES", building.TEXT_BYTES + half)
    assert size() <= half and "fewer slider steps" not in capsys.readouterr().out
    monkeypatch.setattr(building, "MOST_BYTES", building.TEXT_BYTES)
    assert size() and "fewer slider steps" in capsys.readouterr().out


@pytest.mark.parametrize(
    "cell, arguments, message",
    [
        ("# A", ["7"], "No released lecture goes with '7'. There are: 01-a"),
        (typed("slide", "Look.", show="gone"), [], "no cell with that id has a figure or table"),
        ("# A", ["-o", "nbgrader_config.py"], "is a file"),
        ("# A", ["-o", "release/site"], "among the course's notebooks"),
        ("# A", ["-o", "."], "index.html was not written by `course site`"),
        (new_code_cell("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"), [], "everyone would see “BEGIN SOLUTION”"),
        (new_code_cell("x", outputs=[new_output("display_data", {"image/png": "AAAA"})]), [], "figure is damaged"),
        ('<a href="http://[your server]/a">Here</a>', [], "'http://[your server]/a' cannot be read"),
        ("![a](a%00.png)", [], "'a%00.png' cannot be read"),
        (new_markdown_cell("![a](attachment:a)", attachments={"a": {"image/png": "abc"}}), [], "cannot be read"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, monkeypatch, cell, arguments, message):
    monkeypatch.chdir(tmp_path)
    lecture(tmp_path, "01-a", cell)
    (tmp_path / "index.html").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(CourseError, match=re.escape(message)):
        build(tmp_path, "--still", *arguments)
    assert sorted(tmp_path.rglob("*")) == before and (tmp_path / "index.html").read_text() == "mine"


def test_the_vendored_files_bring_their_licences(tmp_path):
    lecture(tmp_path, "01-a", "# A")
    assert len(list(build(tmp_path, "--still").glob("assets/*-LICENSE.txt"))) == 3
