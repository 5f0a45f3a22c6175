"""The files that systems and file browsers leave in a folder or a zip, unasked."""

import re

_LITTER = re.compile(r"(?i)(^|/)(__MACOSX/|(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)")


def is_litter(name: str) -> bool:
    """`name` may be a path with forward slashes."""
    return bool(_LITTER.search(name))
