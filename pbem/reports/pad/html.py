"""The pad as one page, with its script, style and data inside it."""

import re
import zlib
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import msgspec

from pbem import limits
from pbem.engine.ruleset import AnyRules
from pbem.engine.views import AnyView
from pbem.errors import PbemError
from pbem.reports.frames import all_places
from pbem.reports.html import rendered
from pbem.reports.pad.contents import contents, units_in_hand

_MODULES = (
    *("dom", "pad", "options", "judge", "orders", "pointing", "viewport"),
    *("sketch", "battles", "standing", "panel", "sheet", "keys", "main"),
)
"""The script's files, each after those whose constants it uses as it loads."""
_IMPORTS_AND_EXPORTS = re.compile(r'^import [^;]* from "[^"]*";\n|^export ', re.MULTILINE)
_COMMENTS_AND_INDENTS = re.compile(r"^ *(/\*\*.*\*/\n|//.*\n|\n)?", re.MULTILINE)


def _source(name: str) -> str:
    text = (files(__package__) / "page" / name).read_text(encoding="utf-8")
    return _COMMENTS_AND_INDENTS.sub("", text)


@cache
def _script() -> str:
    """The modules as one, since a page that is opened from a file cannot import."""
    return "".join(_IMPORTS_AND_EXPORTS.sub("", _source(f"{name}.js")) for name in _MODULES)


def page_of(data: dict[str, Any]) -> str:
    """The page for a pad's contents. They are compressed and in base64, so no text of theirs can act as markup."""
    script = _script()
    policy = [
        "default-src 'none'",
        f"script-src 'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'",
        "style-src 'unsafe-inline'",
        "font-src data:",
        "img-src data:",
        *(["connect-src 'self'"] if "served" in data else []),
    ]
    return rendered(
        "pad.html",
        title=f"Order pad: {data['title']}",
        policy="; ".join(policy),
        style=_source("pad.css"),
        script=script,
        data=b64encode(zlib.compress(msgspec.json.encode(data), 9)).decode(),
    )


def fits_in_a_page(rules: AnyRules, view: AnyView) -> bool:
    """Whether the reader's army and the map are small enough for a pad that works by itself."""
    few_units = len(units_in_hand(rules, view)) <= limits.PAD_UNITS
    return few_units and len(all_places(rules.scene(view))) <= limits.PAD_HEXES


def pad_html(rules: AnyRules, view: AnyView, mailto: str = "") -> str:
    """The pad that works by itself. `mailto` is a link to the umpire, which lacks only the text of its body."""
    if not fits_in_a_page(rules, view):
        raise PbemError(
            f"A pad in a file is limited to {limits.PAD_UNITS} units of one commander, and {limits.PAD_HEXES:,} hexes.",
            ['"pbem pad --serve" has no such limit.'],
        )
    return page_of(contents(rules, view) | {"mailto": mailto})
