"""What is attached comes back byte for byte."""

from email import message_from_bytes, policy

from pbem.mail.write.message import Envelope, Outgoing, message_bytes


def test_a_page_travels_in_less_than_base64_and_is_not_changed_by_it():
    page = ("<p>" + "0123456789" * 900 + "\nFrom é = \r\n.\n\tend </p> ").encode()
    files = {"replay.html": page, "view.json": page}
    envelope = Envelope("judge@example.org", "player@example.org", "<1@example.org>", [])
    data = message_bytes(Outgoing("french", "A subject", "Text.", "<p>Text.</p>", attachments=files), envelope)
    assert max(map(len, data.splitlines())) < 100
    for stored in (data, data.replace(b"\r\n", b"\n")):
        parts = list(message_from_bytes(stored, policy=policy.default).iter_attachments())
        assert {part.get_filename(): part.get_content() for part in parts} == files
        assert [part["Content-Transfer-Encoding"] for part in parts] == ["quoted-printable", "base64"]
