"""A real IMAP server (Dovecot) and a real SMTP server (aiosmtpd), on 127.0.0.1 with TLS."""

import imaplib
import ipaddress
import os
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from base64 import b64decode
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pbem import clock

from support.post import JUDGE, parse

HOST, PASSWORD = "127.0.0.1", "not a secret"
PATIENCE = 60
"""Seconds, only so that a hang ends."""
NOBODY = 65534
DOVECOT = """
base_dir = {home}/run
state_dir = {home}/state
log_path = {home}/log
protocols = imap
listen = 127.0.0.1
ssl = yes
ssl_cert = <{home}/cert.pem
ssl_key = <{home}/key.pem
auth_mechanisms = plain login xoauth2
auth_failure_delay = 0
first_valid_uid = 1
mail_location = maildir:{home}/mail/%n
mail_fsync = never
{users}
passdb {{
  driver = passwd-file
  args = {home}/users
}}
userdb {{
  driver = static
  args = uid={uid} gid={gid} home={home}/mail/%n
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


def free_port():
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def certify(folder):
    """Write a certificate for 127.0.0.1 that is its own authority, and return a server's context for it."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "pbem tests")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(HOST))]), False)
    pem = serialization.Encoding.PEM
    (folder / "cert.pem").write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")
    return context


class Smtp:
    """Keeps what it is given. It can refuse an address, or hang up on a message."""

    def __init__(self):
        self.taken, self.refuses, self.hangs_up_after = [], {}, None

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refuses:
            return self.refuses[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.hangs_up_after is not None and len(self.taken) >= self.hangs_up_after:
            server.transport.abort()
            return "421 Gone"
        message = parse(envelope.content)
        assert envelope.rcpt_tos == [message["To"]]
        self.taken.append(message)
        return "250 OK"

    async def auth_XOAUTH2(self, server, arguments):
        given = b64decode(arguments[1]) if arguments[1:] else await server.challenge_auth("")
        right = given == f"user={JUDGE}\1auth=Bearer {PASSWORD}\1\1".encode()
        return AuthResult(success=right, handled=False)


def _is_the_judge(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (JUDGE.encode(), PASSWORD.encode()), handled=False)


@contextmanager
def smtp_server(context, starttls=True):
    handler, port = Smtp(), free_port()
    security = {"tls_context": context, "require_starttls": True, "auth_required": True}
    if not starttls:
        security = {"ssl_context": context, "auth_require_tls": False}
    controller = Controller(
        handler, HOST, port, server_hostname=HOST, ready_timeout=PATIENCE, authenticator=_is_the_judge, **security
    )
    controller.start()
    handler.address = f"{'starttls' if starttls else 'tls'}://{HOST}:{port}"
    try:
        yield handler
    finally:
        controller.stop()


class Dovecot:
    def __init__(self, home):
        self.port, self.starttls_port = free_port(), free_port()
        self.context, self.ca_file = certify(home), str(home / "cert.pem")

    @contextmanager
    def inbox(self):
        with imaplib.IMAP4_SSL(
            HOST, self.port, ssl_context=ssl.create_default_context(cafile=self.ca_file), timeout=PATIENCE
        ) as imap:
            imap.login(JUDGE, PASSWORD)
            imap.select()
            yield imap

    def deliver(self, *messages):
        with self.inbox() as imap:
            for message in messages:
                assert imap.append("INBOX", None, clock.now(), bytes(message))[0] == "OK"

    def subjects(self, criterion):
        with self.inbox() as imap:
            numbers = imap.search(None, criterion)[1][0].split()
            return [str(parse(imap.fetch(number, "BODY.PEEK[HEADER]")[1][0][1])["Subject"]) for number in numbers]


@contextmanager
def dovecot_server():
    program = shutil.which("dovecot", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Dovecot is not installed (Debian: dovecot-imapd)")
    import grp
    import pwd

    # Not under pytest's folder, which only its owner may enter: Dovecot reads mail as anyone but root.
    with tempfile.TemporaryDirectory(prefix="dovecot-") as name:
        home, (uid, gid) = Path(name), (os.getuid(), os.getgid()) if os.getuid() else (NOBODY, NOBODY)
        home.chmod(0o755)
        (home / "mail").mkdir()
        os.chown(home / "mail", uid, gid)
        (home / "users").write_text(f"{JUDGE}:{{PLAIN}}{PASSWORD}\n", encoding="utf-8")
        (home / "users").chmod(0o644)
        user, group = pwd.getpwuid(uid).pw_name, grp.getgrgid(gid).gr_name
        users = f"default_login_user = {user}\ndefault_internal_user = {user}\ndefault_internal_group = {group}"
        server = Dovecot(home)
        settings = DOVECOT.format(home=home, uid=uid, gid=gid, users=users * bool(os.getuid()), **vars(server))
        (home / "conf").write_text(settings, encoding="utf-8")
        process = subprocess.Popen([program, "-F", "-c", home / "conf"])
        try:
            _wait_for(server.port, process)
            yield server
        finally:
            process.terminate()
            process.wait(PATIENCE)


def _wait_for(port, process):
    for _ in range(PATIENCE * 20):
        assert process.poll() is None, "Dovecot did not start"
        with suppress(ConnectionRefusedError), socket.create_connection((HOST, port)):
            return
        time.sleep(0.05)
    pytest.fail("Dovecot does not listen")


@contextmanager
def failing_line(port, after):
    """A port that leads to another, for one connection, which breaks once the server has sent `after` bytes."""

    def carry(source, sink, limit):
        with suppress(OSError):
            while limit > 0 and (data := source.recv(min(limit, 4096))):
                sink.sendall(data)
                limit -= len(data)
            sink.shutdown(socket.SHUT_RDWR)

    def serve():
        with listener.accept()[0] as client, socket.create_connection((HOST, port)) as server:
            upward = threading.Thread(target=carry, args=(client, server, 10**9), daemon=True)
            upward.start()
            carry(server, client, after)
            upward.join(PATIENCE)

    with socket.create_server((HOST, 0)) as listener:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        thread.join(PATIENCE)
