"""Sections as HTML that a mail program will show: inline styles, no scripts, and nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING

from pbem.engine.prose import Section
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.text import printable
from pbem.reports.maps import map_png
from pbem.reports.report import report

if TYPE_CHECKING:
    from jinja2 import Environment


def _spaced(line: str) -> str:
    """A line that keeps its spaces, and loses whatever else is not printable."""
    return "".join(letter if letter.isprintable() else printable(letter) for letter in line)


@cache
def _templates() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"printable": printable, "spaced": _spaced, "kind": lambda part: type(part).__name__}
    return environment


def rendered(template: str, **values: object) -> str:
    return _templates().get_template(template).render(values) + "\n"


def sections_html(title: str, sections: Iterable[Section]) -> str:
    return rendered("letter.html", title=title, sections=list(sections), map_src="", mailto="")


def report_html(rules: AnyRules, view: AnyView, map_src: str | None = None, mailto: str = "") -> str:
    """A report as a page.

    `map_src` is where the map is, such as "cid:map"; by default it is embedded. `mailto` is an address or a link.
    """
    sections = report(rules, view)
    if map_src is None:
        map_src = f"data:image/png;base64,{b64encode(map_png(rules, view)).decode()}"
    link = f"mailto:{mailto.removeprefix('mailto:')}" if mailto else ""
    return rendered("letter.html", title=sections[0].title, sections=sections, map_src=map_src, mailto=link)
