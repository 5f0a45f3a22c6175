"""A message that the host must open in order to send it. Its body is a cover note, and the rest is attached."""

from base64 import b64encode

from msgspec.structs import replace

from pbem.engine.prose import Part, Section
from pbem.mail.write.message import MAP_SOURCE, Outgoing
from pbem.notation.text import unaccented


def covered(outgoing: Outgoing) -> Outgoing:
    name = f"for-{unaccented(outgoing.seat)}"
    parts: list[Part] = [
        "Host: send this as it is, and open no attachment.",
        f"{outgoing.seat}: your message from the judge is attached. Open {name}.html in a browser, or {name}.txt.",
    ]
    parts += outgoing.cover
    if outgoing.key and not outgoing.cover:
        parts.append(
            'To give orders, press Reply and leave the subject as it is. Write one order a line, and then "end". '
            "If your reply goes to the host's own mailbox, keep them from his eyes: attach them as a text file that "
            "begins with the first line of your form."
        )
    note = Outgoing.of(outgoing.seat, outgoing.subject, [Section(f"For {outgoing.seat} alone", parts)], outgoing.key)
    page = outgoing.html.replace(
        f'src="{MAP_SOURCE}"', f'src="data:image/png;base64,{b64encode(outgoing.picture).decode()}"'
    )
    files = {f"{name}.html": page.encode(), f"{name}.txt": outgoing.text.encode(), **outgoing.attachments}
    return replace(note, attachments=files, answers=outgoing.answers)
