import pytest

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.pages.site_links import site_url
from tests.pages.small_course import NAME, command, parse
from tests.site.own_lecture import build, lecture

SITE = "https://example.org/pca"


def with_site(root, address):
    with (root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"\nc.Course.site_url = {address!r}\n")
    return Course(root)


def test_every_section_that_feedback_and_the_report_cite_is_a_link_to_its_heading(course):
    lecture(course.root, "01-means", "# Means\n\n## Averages\n\n## Centring\n\n### Means")
    headings = {h["id"]: h.contents[0] for h in parse(build(course.root, "--still") / "lecture-1.html").select("[id]")}
    course = with_site(course.root, SITE)
    command(course, "feedback")
    command(course, "report")
    for path in (course.feedback / "both" / NAME / f"{NAME}.html", course.root / "reports/report.html"):
        page = parse(path)
        links = page.select(f"a[href^='{SITE}/lecture-1.html#']")
        assert len(links) == page.text.count("ecture 1, “") >= 4
        assert all(link.text.endswith(f"“{headings[link['href'].partition('#')[2]]}”") for link in links)


@pytest.mark.parametrize("ending", ["", "/", "/ ", "/index.html", "/lecture-2-slides.html#/3"])
def test_the_address_may_be_copied_from_any_page(tmp_path, ending):
    assert site_url(with_site(tmp_path, SITE + ending)) == SITE


@pytest.mark.parametrize("address", ["example.org/pca", "dist/site", f"{SITE}/view.php?id=3", True])
def test_an_address_that_would_give_dead_links_is_refused(tmp_path, address):
    with pytest.raises(CourseError, match="not the address of a folder on the web"):
        site_url(with_site(tmp_path, address))
