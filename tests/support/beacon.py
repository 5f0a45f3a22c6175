"""A beacon chain of our own, and a stand-in relay on 127.0.0.1 that serves it and three real rounds of quicknet."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from py_arkworks_bls12381 import G1Point, G2Point, Scalar

from pbem import clock

QUICKNET = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971"
GENESIS, PERIOD = 1692803367, 3
REAL_ROUNDS = {
    123: "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92",
    1000: "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39",
    32285086: "a64d99fd7fa3e48912be7209c7b69c72c88fc5224be2516949b6f29f3a4b7e3fa069dd58b2bbb4bf2c34ae61ef631a44",
}
_SECRET = Scalar(18121812)
INFO = {
    "hash": sha256(b"a chain for tests").hexdigest(),
    "public_key": (G2Point() * _SECRET).to_compressed_bytes().hex(),
    "genesis_time": GENESIS,
    "period": PERIOD,
    "schemeID": "bls-unchained-g1-rfc9380",
    "metadata": {"beaconID": "tests"},
}


def due(round):
    return GENESIS + (round - 1) * PERIOD


def signature(round):
    message = sha256(round.to_bytes(8, "big")).digest()
    point = G1Point.hash_to_curve(message, b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_") * _SECRET
    return point.to_compressed_bytes().hex()


class _Relay(BaseHTTPRequestHandler):
    """The first part of the path, if there is one before the chain's hash, names the way in which it fails."""

    def do_GET(self):
        fault, chain, number = re.fullmatch(r"/(?:([a-z-]+)/)?([0-9a-f]{64})/public/([0-9]+)", self.path).groups()
        round = int(number) - 1 if fault == "stale" else int(number)
        self.server.asked.append((fault, round))
        signed = REAL_ROUNDS.get(round) if chain == QUICKNET else signature(round + 1 if fault == "forged" else round)
        body = json.dumps({"round": round, "randomness": "00" * 32, "signature": signed}).encode()
        body = {"huge": body + b" " * 20_000, "garbled": b"<html>"}.get(fault, body)
        status = 200 if signed and due(round) <= clock.now() else 425
        with suppress(OSError):
            self.send_response({"broken": 500, "moved": 302}.get(fault, status))
            self.send_header("Location", self.path.removeprefix("/moved"))
            self.end_headers()
            for byte in body if fault == "slow" else ():
                self.wfile.write(bytes([byte]))
                if self.server.closing.wait(0.1):
                    return
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def relay_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Relay) as server:
        server.asked, server.closing, server.url = [], threading.Event(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
