"""The questions on concepts that end a reading page."""

from typing import Any

from markupsafe import Markup

from helpers.course.assignment.concepts import Concept
from helpers.course.pages.site_links import anchor, page_name
from helpers.course.site.prose import Prose


def quiz(concepts: list[Concept], prose: Prose) -> list[dict[str, Any]]:
    """Return what quiz.html shows of each question. Its section is linked if that lecture is on the site."""

    def html(text: str) -> Markup:
        return Markup("".join(map(str, prose.markdown(text))))

    def inline(text: str) -> Markup:
        return Markup("".join(block.decode_contents() for block in prose.markdown(text)))

    def spoken(text: str) -> str:
        """Browsers leave a formula out of the name that they give a screen reader."""
        return " ".join(" ".join(block.stripped_strings) for block in prose.markdown(text) if block.select("math"))

    questions = []
    for concept in concepts:
        page = f"{page_name(concept.see[0])}.html"
        options = [
            (inline(each.text), spoken(each.text), inline(each.explanation), each.is_right) for each in concept.options
        ]
        questions.append(
            {
                "id": concept.name,
                "title": concept.title,
                "prompt": html(concept.prompt),
                "options": options,
                "see": concept.see,
                "link": f"{page}#{anchor(concept.see[1])}" if page in prose.pages.values() else "",
            }
        )
    return questions
