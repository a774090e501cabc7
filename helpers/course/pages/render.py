"""Fill in a page's template. Every value is escaped unless `markup` has made it safe."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from helpers.course.pages import markup, site_links


def number(value: float) -> str:
    return f"{round(value, 2) + 0:g}".replace("-", "−")


def counted(count: float, noun: str) -> str:
    """Write a number with its noun, as in “1 point” and “2.5 points”."""
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


def percent(share: float) -> str:
    return f"{share:.0%}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(
            [Path(__file__).parents[1] / name / "templates" for name in ("pages", "marking", "site")]
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    filters = (
        number,
        counted,
        percent,
        markup.prompt,
        markup.title_line,
        markup.answer,
        markup.comment,
        markup.sentence,
        markup.code,
        site_links.cited,
    )
    environment.filters |= {function.__name__: function for function in filters}
    return environment


def render(template: str, **values: object) -> str:
    """Fill in a template from pages/, marking/ or site/."""
    # JSON can carry half a surrogate pair, which no file can hold.
    return _environment().get_template(template).render(values).encode(errors="replace").decode()
