"""The drand beacon: its public chain, and the check of a round's signature, for which no relay is trusted."""

import re
from hashlib import sha256

import msgspec

from pbem.engine.hosting import Chain
from pbem.errors import PbemError
from pbem.notation.text import decode

QUICKNET = Chain(
    hash="52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971",
    public_key=(
        "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
        "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
    ),
    genesis_time=1692803367,
    period=3,
)
SCHEME = "bls-unchained-g1-rfc9380"
DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"


def is_signature(chain: Chain, round: int, signature: str) -> bool:
    """Whether this is the chain's signature of a round, in its one spelling, so that it gives but one value."""
    from py_arkworks_bls12381 import GT, G1Point, G2Point

    try:
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
        key = G2Point.from_compressed_bytes(bytes.fromhex(chain.public_key))
    except ValueError:
        return False
    if point == G1Point.identity() or point.to_compressed_bytes().hex() != signature:
        return False
    message = G1Point.hash_to_curve(sha256(round.to_bytes(8, "big")).digest(), DOMAIN)
    return GT.pairing(point, G2Point()) == GT.pairing(message, key)


def chain_in(data: bytes, source: str) -> Chain:
    """The chain that a relay's /info document describes."""
    from py_arkworks_bls12381 import G2Point

    try:
        info = msgspec.json.decode(decode(data, source), type=dict[str, object])
        chain = msgspec.convert({name: info[name] for name in Chain.__struct_fields__ if name in info}, Chain)
    except (msgspec.DecodeError, RecursionError) as error:
        raise PbemError(f"{source} is not a beacon's /info document: {error}.") from None
    if info.get("schemeID") != SCHEME:
        raise PbemError(f'{source}: its schemeID should be "{SCHEME}", the only kind of beacon that pbem can check.')
    if not re.fullmatch(r"[0-9a-f]{64}", chain.hash):
        raise PbemError(f"{source}: its hash should be 64 hex digits, in small letters.")
    try:
        is_key = G2Point.from_compressed_bytes(bytes.fromhex(chain.public_key)) != G2Point.identity()
    except ValueError:
        is_key = False
    if not is_key:
        raise PbemError(f"{source}: its public_key is no compressed G2 point of BLS12-381.")
    return chain
