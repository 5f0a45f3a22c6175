"""Sections as HTML that a mail program will show: inline styles, no scripts, and nothing to fetch."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

from msgspec import Struct

from pbem.engine.prose import Section
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.notation.text import printable
from pbem.reports.figures import Figure, report_figures, signs
from pbem.reports.maps import map_png
from pbem.reports.report import IN_BRIEF, report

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


def page_part(name: str) -> str:
    """A page's script or style sheet, to be written into it."""
    return (files(__package__) / "templates" / name).read_text(encoding="utf-8")


def as_data(png: bytes) -> str:
    """A picture as the source of an image that needs no other file."""
    return f"data:image/png;base64,{b64encode(png).decode()}"


def in_mail(name: str) -> str:
    """The source of an image that travels in the same message, as the part with this name."""
    return f"cid:{name}@pbem.invalid"


class Gallery(Struct, frozen=True):
    """The pictures of a page, and a line that explains their signs."""

    figures: Sequence[Figure] = ()
    key: str = ""
    after: int = 1
    """How many sections come before them."""


_NO_PICTURES = Gallery()


def _letter(title: str, sections: Iterable[Section], gallery: Gallery, mailto: str = "", whole_map: bytes = b"") -> str:
    """A page with the `whole_map` holds its pictures too. Any other finds them in its message."""
    return rendered(
        "letter.html",
        title=title,
        sections=list(sections),
        boxed=IN_BRIEF,
        head=gallery.after,
        figures=gallery.figures,
        key=gallery.key,
        source_of=lambda figure: as_data(figure.png) if whole_map else in_mail(figure.name),
        whole_map=whole_map and as_data(whole_map),
        mailto=f"mailto:{mailto.removeprefix('mailto:')}" if mailto else "",
    )


def sections_html(title: str, sections: Iterable[Section], gallery: Gallery = _NO_PICTURES) -> str:
    return _letter(title, sections, gallery)


def report_html(rules: AnyRules, view: AnyView, mailed: Sequence[Figure] | None = None, mailto: str = "") -> str:
    """A report as a page that holds its own pictures; or, given those that are `mailed` with it, as a message's body.

    `mailto` is an address or a link.
    """
    sections = report(rules, view)
    after = 2 if sections[1].title == IN_BRIEF else 1
    key = signs(rules, view)
    if mailed is None:
        gallery = Gallery(report_figures(rules, view), f"{key} The whole map is at the foot.", after)
        return _letter(sections[0].title, sections, gallery, mailto, map_png(rules, view))
    gallery = Gallery(mailed, f"{key} The whole map, with its legend, is attached.", after)
    return _letter(sections[0].title, sections, gallery, mailto)
