"""A verifier written from docs/developer/format.md, which shares no code with pbem.

Usage: python outside_verifier.py GAME_FOLDER_OR_ARCHIVE
"""

import hmac
import json
import re
import sys
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256, sha512
from itertools import count
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from py_arkworks_bls12381 import GT, G1Point, G2Point

LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}
LATER_ACTS = {"adjudicate", "amend", "rewind", "replace", "upgrade", "end"}
STEP_FOLDER = re.compile(r"steps/([0-9]{4}|[1-9][0-9]{4,})/")
UMPIRED, HOSTED = "hmac-sha256-v1", "hmac-sha256-pledged-v1"
QUICKNET = {
    "hash": "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971",
    "public_key": "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a",
    "genesis_time": 1692803367,
    "period": 3,
}
Json = dict[str, Any]


class Fault(Exception):
    """The name of a file, a colon, and what is wrong with it."""


def need(holds: object, name: str, complaint: str) -> None:
    if not holds:
        raise Fault(f"{name}: {complaint}")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Blame the file for whatever has the wrong shape."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, OSError, BadZipFile, zlib.error) as error:
        raise Fault(f"{name}: unreadable ({error!r})") from error


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def strings(*parts: bytes) -> bytes:
    return b"".join(len(part).to_bytes(4, "big") + part for part in parts)


def face(key: bytes, purpose: str, n: int) -> int:
    blocks = (hmac.digest(key, f"{purpose}:{n}:{block}".encode(), "sha256") for block in count())
    return next(byte for block in blocks for byte in block if byte < 252) % 6 + 1


class Files:
    """The files of a game, with the key that signs them and the names of those not yet read."""

    def __init__(self, contents: dict[str, bytes]) -> None:
        self.contents, self.unread = contents, set(contents)
        with reading("allowed_signers"):
            line = self.read("allowed_signers")
            self.key = b64decode(line.split()[-1])[-32:]
            self.blob = strings(b"ssh-ed25519", self.key)
            expected = b'umpire namespaces="pbem" ssh-ed25519 ' + b64encode(self.blob) + b"\n"
            need(line == expected and len(self.key) == 32, "allowed_signers", "not the umpire's line")
        self.fingerprint = "SHA256:" + b64encode(sha256(self.blob).digest()).decode().rstrip("=")

    def read(self, name: str) -> bytes:
        need(name in self.contents, name, "missing")
        self.unread.discard(name)
        return self.contents[name]

    def signed(self, name: str) -> bytes:
        data, armour = self.read(name), self.read(f"{name}.sig")
        with reading(f"{name}.sig"):
            signature = b64decode(b"".join(armour.splitlines()[1:-1]))[-64:]
        fields = strings(self.blob, b"pbem", b"", b"sha512", strings(b"ssh-ed25519", signature))
        lines = re.findall(b".{1,70}", b64encode(b"SSHSIG\0\0\0\1" + fields))
        expected = b"\n".join([b"-----BEGIN SSH SIGNATURE-----", *lines, b"-----END SSH SIGNATURE-----\n"])
        need(armour == expected, f"{name}.sig", "wrong framing or signer")
        message = b"SSHSIG" + strings(b"pbem", b"", b"sha512", sha512(data).digest())
        try:
            Ed25519PublicKey.from_public_bytes(self.key).verify(signature, message)
        except InvalidSignature:
            raise Fault(f"{name}: does not match {name}.sig") from None
        return data

    def document(self, name: str) -> Json:
        data = self.signed(name)
        document: Json = json.loads(data.decode(), parse_float=int)
        need(document["format"] == 1, name, f"format {document['format']} is not known")
        need(data == canonical(document), name, "not JSON with sorted keys and no spaces")
        return document

    def link(self, step: int, name: str) -> str:
        """The digest of a step's file; empty before step 0."""
        return digest(self.read(f"steps/{step:04}/{name}")) if step >= 0 else ""


def playing_guests(snapshot: Json, terms: Json) -> list[str]:
    return [
        seat["name"] for seat in snapshot["state"]["seats"] if seat["name"] in terms["guests"] and not seat["resigned"]
    ]


def check_terms(name: str, now: Json, before: Json) -> None:
    terms, old = now["dice"]["terms"], (before or now)["dice"]["terms"]
    need(terms | {"guests": []} == old | {"guests": []}, name, "terms changed")
    replaced = {now["act"]["commander"]} if now["act"]["kind"] == "replace" else set()
    need(set(terms["guests"]) ^ set(old["guests"]) <= replaced, name, "guests changed")
    need(("chain" in terms) == (terms["source"] == "beacon"), name, "chain and source disagree")
    if "chain" in terms and not now["practice"]:
        need(terms["chain"] == QUICKNET and terms["delay"] >= 120, name, "not quicknet")


def deed(now: Json, before: Json) -> str:
    act = now["act"]
    if act["kind"] == "amend":
        values = [f"{key}={value}" for key, value in sorted(act["values"].items())]
        return " ".join(word for word in ["amend", act["what"], act["name"], *values] if word)
    if act["kind"] == "replace":
        is_lost = len(now["dice"]["terms"]["guests"]) < len(before["dice"]["terms"]["guests"])
        return f"replace {act['commander']}" + (" by the computer" if is_lost else "")
    if act["kind"] == "end":
        return f"end with winner {act['winner']}" if act["winner"] else "end as a draw"
    return f"rewind to {act['to']}" if act["kind"] == "rewind" else f"upgrade to version {act['new']}"


def check_conduct(name: str, now: Json, before: Json) -> None:
    act, conduct = now["act"], now.get("conduct", {})
    need("abandoned" not in conduct or act["kind"] == "end", name, "a pledge abandoned")
    if act["kind"] in {"start", "adjudicate"}:
        need(not {"consent", "absent"} & conduct.keys(), name, "consent to nothing")
        return
    terms = before["dice"]["terms"]
    need("draw" not in now["dice"], name, "an intervention with a draw")
    if "consent" in conduct:
        asked = {key: now[key] for key in ("game", "step", "previous")} | {
            "deed": deed(now, before),
            "reason": act["reason"],
        }
        need(conduct["consent"]["proposal"] == asked, name, "consent to something else")
        need(conduct["consent"]["reply"]["guest"] in terms["guests"], name, "consent of no guest")
    elif playing_guests(now, terms):
        excuses = {act["commander"]} if act.get("commander") in terms["guests"] else set(terms["guests"])
        is_excused = conduct.get("absent") and set(conduct["absent"]) <= excuses
        need(act["kind"] in {"replace", "end"} and is_excused, name, "no consent")


def is_beacons(chain: Json, round: int, signature: str) -> bool:
    point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
    key = G2Point.from_compressed_bytes(bytes.fromhex(chain["public_key"]))
    message = sha256(round.to_bytes(8, "big")).digest()
    hashed = G1Point.hash_to_curve(message, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_")
    return point.to_compressed_bytes().hex() == signature and GT.pairing(point, G2Point()) == GT.pairing(hashed, key)


def drawn_key(name: str, now: Json, key: bytes) -> bytes:
    """The key from which a hosted step's faces follow."""
    dice = now["dice"]
    if "draw" not in dice:
        may_skip = dice["open"] or now["state"]["outcome"] or now["act"]["kind"] != "adjudicate"
        need(may_skip and not dice["rolls"], name, "no pledge")
        return key
    draw, pledge = dice["draw"], dice["draw"]["pledge"]
    need(all(pledge[field] == now[field] for field in ("game", "step", "previous")), name, "another step's pledge")
    need(pledge["guests"] == playing_guests(now, dice["terms"]), name, "a guest left out")
    orders = hmac.digest(
        bytes.fromhex(now["nonce"]), canonical(now["act"]) + b"\n" + canonical(now["orders"]), "sha256"
    )
    need(pledge["orders"] == orders.hex(), name, "not the orders that were pledged")
    if pledge["source"] == "beacon":
        need(is_beacons(dice["terms"]["chain"], pledge["round"], draw["signature"]), name, "not the beacon's round")
        need(draw["value"] == digest(bytes.fromhex(draw["signature"])), name, "wrong value")
    else:
        replies = draw.get("replies", [])
        need([each["guest"] for each in replies] == pledge["guests"], name, "wrong replies")
        need(all(each["message"] or each["words"] for each in replies), name, "an empty reply")
        need(draw["value"] == digest(canonical(replies)), name, "wrong value")
    return hmac.digest(key, f"{digest(canonical(pledge))}:{draw['value']}".encode(), "sha256")


def check_snapshot(files: Files, step: int, before: Json) -> Json:
    with reading(name := f"steps/{step:04}/state.json"):
        now = files.document(name)
        dice, act = now["dice"], now["act"]
        need(now["step"] == step, name, "wrong step")
        need(now["previous"] == files.link(step - 1, "state.json"), name, "broken link")
        need(now["signer"] == files.fingerprint, name, "wrong signer")
        need(act["kind"] in (LATER_ACTS if step else {"start"}), name, "wrong act")
        need(act["kind"] in {"start", "adjudicate"} or "reason" in act, name, "no reason")
        need(dice["scheme"] in (UMPIRED, HOSTED), name, "unknown dice scheme")
        if dice["scheme"] == HOSTED:
            check_terms(name, now, before)
            check_conduct(name, now, before)
        else:
            need(not {"terms", "draw"} & dice.keys() and "conduct" not in now, name, "a host's records")
        renews = not step or (act["kind"], act.get("what")) == ("amend", "dice")
        need(now["secret"] == (step if renews else before["secret"]), name, "wrong secret")
        if step:
            for field in ("game", "rules", "commanders", "practice"):
                need(now[field] == before[field], name, f"{field} changed")
            need(dice["open"] == before["dice"]["open"], name, "open changed")
            need(dice["scheme"] == before["dice"]["scheme"], name, "scheme changed")
            need(now["rules_version"] >= before["rules_version"], name, "rules_version fell")
            key = bytes.fromhex(dice["key"])
            need(len(key) == 32 and digest(key) == before["dice"]["next"], name, "not the promised key")
            if dice["scheme"] == HOSTED:
                key = drawn_key(name, now, key)
            for purpose, faces in dice["rolls"].items():
                need(faces == [face(key, purpose, n) for n in range(len(faces))], name, f"wrong {purpose} die")
        else:
            need(not dice["key"] and not dice["rolls"] and "draw" not in dice, name, "dice at the start")
        for file, expected in now["order_files"].items():
            need(files.link(step, f"orders/{file}") == expected, f"steps/{step:04}/orders/{file}", "wrong digest")
    return now


def check_view(files: Files, step: int, reader: str, snapshot: Json) -> None:
    folder = f"steps/{step:04}/{reader}"
    with reading(name := f"{folder}/view.json"):
        view = files.document(name)
        body, dice = view["body"], snapshot["dice"]
        need(view["report"] == files.link(step, f"{reader}/report.txt"), f"{folder}/report.txt", "wrong digest")
        need(body["reader"]["name"] == reader, name, "wrong reader")
        need(body["rules"] == snapshot["rules"], name, "wrong rules")
        seal = {field: snapshot[field] for field in ("game", "step", "practice", "rules_version", "signer")}
        seal["snapshot"] = files.link(step, "state.json")
        seal["previous_view"] = files.link(step - 1, f"{reader}/view.json")
        seal["dice"] = dice if dice["open"] else dice | {"key": "", "rolls": {}}
        seal["conduct"] = snapshot.get("conduct")
        for field, expected in seal.items():
            need(body["seal"].get(field) == expected, name, f"wrong seal.{field}")


def verify(path: Path) -> int:
    """Check a game folder or a whole archive, and count its steps. Raises Fault."""
    with reading(str(path)):
        if path.is_dir():
            found = [*path.glob("allowed_signers"), *path.glob("steps/**/*")]
            files = Files({f.relative_to(path).as_posix(): f.read_bytes() for f in found if f.is_file()})
        else:
            with ZipFile(path) as archive:
                files = Files({name: archive.read(name) for name in archive.namelist()})
    if not path.is_dir():
        with reading("SHA256SUMS"):
            listed = dict(line.split("  ", 1)[::-1] for line in files.signed("SHA256SUMS").decode().splitlines())
        for name in sorted({*listed, *files.contents} - {"SHA256SUMS", "SHA256SUMS.sig"}):
            need(name in files.contents, name, "missing")
            need(listed.get(name) == digest(files.contents[name]), name, "not as SHA256SUMS lists it")
    step_of = {name: int(match[1]) for name in files.contents if (match := STEP_FOLDER.match(name))}
    steps = max(step_of.values(), default=0) + 1
    snapshot: Json = {}
    for step in range(steps):
        snapshot = check_snapshot(files, step, snapshot)
        for reader in snapshot["commanders"]:
            check_view(files, step, reader, snapshot)
    for name in sorted(files.unread & step_of.keys()):
        need(name.rpartition("/")[2] in LITTER, name, "does not belong")
    return steps


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        print(f"{verify(Path(sys.argv[1]))} steps verified")
    except Fault as fault:
        sys.exit(str(fault))
