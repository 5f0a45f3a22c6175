"""The allowed_signers file, read as ssh-keygen(1) reads it."""

import re
from base64 import b64decode, b64encode
from datetime import UTC, datetime
from fnmatch import fnmatchcase

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from pbem import clock
from pbem.errors import PbemError
from pbem.ledger.sshsig import IDENTITY, KEY_TYPE, NAMESPACE, key_blob, key_in
from pbem.notation.text import text_in

_FIELD = re.compile(r'(?:"[^"]*"|[^\s"])+')
_OPTION = re.compile(r'([\w-]+)(?:="([^"]*)")?(?:,(?=.)|$)')
_TIMES = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}


def allowed_signers(public: Ed25519PublicKey) -> bytes:
    return f'{IDENTITY} namespaces="{NAMESPACE}" {KEY_TYPE} {b64encode(key_blob(public)).decode()}\n'.encode()


def _matches(name: str, patterns: str) -> bool:
    """A pattern-list of ssh_config(5): some pattern matches, and none that begins with ! does."""
    matching = [each for each in patterns.split(",") if fnmatchcase(name, each.removeprefix("!").replace("[", "[[]"))]
    return bool(matching) and not any(each.startswith("!") for each in matching)


def _moment(text: str) -> float:
    digits = text.upper().removesuffix("UTC").removesuffix("Z")
    moment = datetime.strptime(digits, _TIMES[len(digits)])
    return (moment if digits == text else moment.replace(tzinfo=UTC)).timestamp()


def _permits(options: str) -> bool:
    """Whether a line's options let its key sign for pbem today. `cert-authority`, or one unknown, does not."""
    if _OPTION.sub("", options):
        return False
    for name, value in _OPTION.findall(options):
        match name.lower():
            case "namespaces" if _matches(NAMESPACE, value):
                pass
            case "valid-after" if _moment(value) <= clock.now():
                pass
            case "valid-before" if clock.now() <= _moment(value):
                pass
            case _:
                return False
    return True


def _key_on(line: str) -> Ed25519PublicKey | None:
    principals, *rest = _FIELD.findall(line) or ["#"]
    options = rest.pop(0) if rest[1:2] == [KEY_TYPE] else ""
    if principals.startswith("#") or rest[:1] != [KEY_TYPE] or not _matches(IDENTITY, principals.strip('"')):
        return None
    try:
        return key_in(b64decode(rest[1], validate=True)) if _permits(options) else None
    except (ValueError, LookupError, OverflowError):
        return None


def read_signers(data: bytes, source: str) -> list[Ed25519PublicKey]:
    """The keys that may sign as the umpire."""
    keys = [key for line in (text_in(data) or "").splitlines() if (key := _key_on(line))]
    if not keys:
        raise PbemError(f'{source} holds no {KEY_TYPE} key that may sign as "{IDENTITY}", in "{NAMESPACE}", today.')
    return keys
