"""A cover note shows the host none of a guest's pictures."""

from email import message_from_bytes, policy

from pbem.engine.prose import Section
from pbem.mail.write.cover import covered
from pbem.mail.write.message import Envelope, Outgoing, message_bytes
from pbem.reports.figures import Figure
from pbem.reports.html import Gallery, as_data, sections_html


def test_inline_pictures_go_into_the_attached_page_and_no_part_is_an_image():
    figures = [Figure(f"close-up-{n}.png", "A caption", f"secret {n}".encode(), 446) for n in (1, 2)]
    page = sections_html("A report", [Section("A report", ["Text."])], Gallery(figures))
    pictures = {figure.name: figure.png for figure in figures} | {"map.png": b"the whole map"}
    note = covered(Outgoing("allied", "A subject", "Text.", page, pictures=pictures))
    data = message_bytes(note, Envelope("judge@example.org", "guest@example.org", "<1@example.org>", []))
    message = message_from_bytes(data, policy=policy.default)
    files = {part.get_filename(): part.get_content() for part in message.iter_attachments()}
    assert "<img" not in message.get_body(("html",)).get_content()
    assert not any(part.get_content_maintype() == "image" for part in message.walk())
    assert sorted(files) == ["for-allied.html", "for-allied.txt"]
    assert all(as_data(png).encode() in files["for-allied.html"] for png in pictures.values())
    assert b"cid:" not in files["for-allied.html"]
