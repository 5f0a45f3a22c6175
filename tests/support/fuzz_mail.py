"""Messages of any shape, sound and damaged, for the fuzz tests."""

import base64
import quopri

from hypothesis import strategies as st

from support.fuzz import damaged
from support.post import PLAYERS

LINES = [
    *("end", "end", "1/92 move 0511", "2/92 halt; pass", "go", "wait", "add", "check", "status", "form", "moves 1/92"),
    *("rules x", "cancel 1/92", "", "-- ", "Hello", "On 1 May, the judge wrote:", "From: x", "To: y", "0510 then"),
    *("dispatch allied: " + "la " * 18 + "and", "# " + "là " * 23, "-----Original Message-----", "\x0c", "\0", ";"),
    *("<br>", "<blockquote>", "</blockquote>", "<pre>", "<![x", "<!--", "<style>", "&#xd800;", "&#0;", "<a b='", "<?"),
]
CHARSETS = ["utf-8", "iso-8859-1", "utf-16", "utf-7", "x-odd", "idna", "unicode_escape", "hex", '"', "\0", ""]
HEADERS = [
    *("Date: Mon, 4 Jan 2027 09:00:00 +0100", "Date: 31 Feb 99999 25:00 -9999", "Date: 1 Jan 0001 00:00 +2300"),
    *("Message-ID: <a@b>", "Message-ID: <=?x?q?=0A?=>", "References: <pbem.0.0.@x>", "From: (((", "From: é@é"),
    *("Subject: =?utf-8?b?////?=", "Subject: =?utf-7?q?+2AA-?=", "Auto-Submitted: no", "X-Failed-Recipients: a"),
    *("Precedence: bulk", "Content-Type: ;;", "Content-Disposition: attachment; filename*=x''%ff%00", " folded"),
]
ENCODINGS = {"8bit": bytes, "base64": base64.encodebytes, "quoted-printable": quopri.encodestring, "x-uuencode": bytes}


def leaf(lines, kind, charset, encoding, name):
    body = ("<br>" if kind == "text/html" else "\n").join(lines).encode()
    head = f"Content-Type: {kind}; charset={charset}{name}\nContent-Transfer-Encoding: {encoding}\n\n"
    return head.encode() + ENCODINGS[encoding](body)


def container(kind, parts):
    boundary = b"b%d" % sum(map(len, parts))
    within = b"".join(b"--%b\n%b\n" % (boundary, part) for part in parts)
    return b"Content-Type: %b; boundary=%b\n\n%b--%b--\n" % (kind, boundary, within, boundary)


def messages(subject, *likely, sender="french"):
    """Under this subject, and often with the `likely` lines."""
    line = st.builds(str.__add__, st.sampled_from(["", "", "", "> "]), st.sampled_from([*likely, *likely, *LINES]))
    typed = st.builds(lambda lines, last: [*lines, last], st.lists(line | st.text(max_size=5), max_size=8), line)
    leaves = st.builds(
        leaf,
        typed | typed.map(lambda lines: [*lines, "end"]),
        st.sampled_from(["text/plain", "text/html", "text/plain; format=flowed; delsp=yes", "application/pdf"]),
        st.just("utf-8") | st.sampled_from(CHARSETS),
        st.sampled_from(list(ENCODINGS)),
        st.sampled_from(["", "", "; name=orders.txt"]),
    )
    kinds = st.sampled_from([b"multipart/mixed", b"multipart/alternative", b"multipart/report", b"message/rfc822"])
    bodies = st.recursive(leaves, lambda parts: st.builds(container, kinds, st.lists(parts, max_size=3)), max_leaves=4)
    usual = [f"From: {PLAYERS[sender]}", f"Subject: Re: {subject}"]
    heads = st.lists(st.sampled_from(HEADERS), max_size=2).map(lambda odd: "\n".join([*odd, *usual, ""]).encode())
    whole = st.builds(bytes.__add__, heads, bodies)
    return whole | whole.flatmap(damaged)
