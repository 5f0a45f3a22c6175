"""A message that the host must open in order to send it. Its body is a cover note, and the rest is attached."""

from msgspec.structs import replace

from pbem.engine.prose import Part, Section
from pbem.mail.write.message import Outgoing, framed
from pbem.notation.text import unaccented
from pbem.reports.html import as_data, in_mail


def covered(outgoing: Outgoing) -> Outgoing:
    name = f"for-{unaccented(outgoing.seat)}"
    parts: list[Part] = [
        "Host: send this as it is, and open no attachment.",
        f"{outgoing.seat}: your message from the judge is attached. Open {name}.html in a browser, or {name}.txt.",
    ]
    if outgoing.key and not outgoing.cover:
        parts.append(
            'To give orders, press Reply and leave the subject as it is. Write one order a line, and then "end". '
            "If your reply goes to the host's own mailbox, keep them from his eyes: attach them as a text file that "
            "begins with the first line of your form."
        )
    sections = [Section(f"For {outgoing.seat} alone", parts), *outgoing.cover]
    note, page = Outgoing.of(outgoing.seat, outgoing.subject, sections, outgoing.key), outgoing.html
    for picture, png in outgoing.pictures.items():  # the host's mail program would display one that was attached
        page = page.replace(f'<img src="{in_mail(picture)}"', f'<img src="{as_data(png)}"')
        if not outgoing.shows(picture):
            page = framed(page, foot=f'<img src="{as_data(png)}" alt="The whole map" style="max-width:100%">')
    files = {f"{name}.html": page.encode(), f"{name}.txt": outgoing.text.encode(), **outgoing.attachments}
    return replace(note, attachments=files, answers=outgoing.answers)
