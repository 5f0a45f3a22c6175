"""Ed25519 signatures in OpenSSH's SSHSIG framing, so that stock `ssh-keygen -Y verify` checks them."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from hashlib import sha256, sha512

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

IDENTITY = "umpire"
NAMESPACE = "pbem"
KEY_TYPE = "ssh-ed25519"
_KEY_BYTES = 32
_SIGNATURE_BYTES = 64


def _string(data: bytes) -> bytes:
    return len(data).to_bytes(4, "big") + data


_COMMON = _string(NAMESPACE.encode()) + _string(b"") + _string(b"sha512")


def _typed(data: bytes) -> bytes:
    return _string(KEY_TYPE.encode()) + _string(data)


def key_blob(public: Ed25519PublicKey) -> bytes:
    return _typed(public.public_bytes_raw())


def key_in(blob: bytes) -> Ed25519PublicKey | None:
    """The reverse of `key_blob`; None if it is no such blob."""
    raw = blob[-_KEY_BYTES:]
    return Ed25519PublicKey.from_public_bytes(raw) if len(raw) == _KEY_BYTES and blob == _typed(raw) else None


def _message(data: bytes) -> bytes:
    return b"SSHSIG" + _COMMON + _string(sha512(data).digest())


def _armoured(public: Ed25519PublicKey, signature: bytes) -> bytes:
    blob = b"SSHSIG" + (1).to_bytes(4, "big") + _string(key_blob(public))
    text = b64encode(blob + _COMMON + _string(_typed(signature)))
    lines = [text[start : start + 70] for start in range(0, len(text), 70)]
    return b"\n".join([b"-----BEGIN SSH SIGNATURE-----", *lines, b"-----END SSH SIGNATURE-----", b""])


def sign(key: Ed25519PrivateKey, data: bytes) -> bytes:
    return _armoured(key.public_key(), key.sign(_message(data)))


def is_signed(public: Ed25519PublicKey, data: bytes, armoured: bytes) -> bool:
    """The signature file must be, byte for byte, the one that this key makes for this data."""
    try:
        signature = b64decode(b"".join(armoured.split(b"\n")[1:-2]))[-_SIGNATURE_BYTES:]
        public.verify(signature, _message(data))
    except (ValueError, InvalidSignature):
        return False
    return armoured == _armoured(public, signature)


def fingerprint(public: Ed25519PublicKey) -> str:
    """As `ssh-keygen -l` prints it."""
    return "SHA256:" + b64encode(sha256(key_blob(public)).digest()).decode().rstrip("=")


def signer_of(signers: Iterable[Ed25519PublicKey], data: bytes, armoured: bytes) -> str:
    """The fingerprint of the key that made a signature; empty if none did."""
    return next((fingerprint(key) for key in signers if is_signed(key, data, armoured)), "")


def line_ending_hint(armoured: bytes) -> str:
    """For a signature that fails: a word on its line endings, if something has changed them."""
    return ". Its line endings were changed to CRLF, as by git's autocrlf" if b"\r\n" in armoured else ""
