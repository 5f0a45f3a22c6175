"""From a snapshot to the signed files of its step."""

from collections.abc import Mapping

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec import Raw

from pbem.engine.canonical import digest, encode
from pbem.judge.steps import Step
from pbem.ledger.records import FORMAT, REPORT, SIGNATURE, STATE, VIEW, SignedView, Snapshot
from pbem.ledger.secrets import Secret
from pbem.ledger.sshsig import sign
from pbem.reports.report import report_text


def signed_files(
    snapshot: Snapshot, key: Ed25519PrivateKey, secret: Secret, previous_views: Mapping[str, str]
) -> dict[str, bytes]:
    """Views are made from the snapshot as read back, so a step that could not be read is never written."""
    step = Step(snapshot.step, encode(snapshot))
    files = {STATE: step.data, STATE + SIGNATURE: sign(key, step.data)}
    for seat in step.state.seats:
        view = step.view(seat, previous_views.get(seat.name, ""), secret.order_key(seat.name, step.number + 1))
        report = report_text(step.rules, view).encode()
        data = encode(SignedView(format=FORMAT, body=Raw(encode(view)), report=digest(report)))
        files[f"{seat.name}/{VIEW}"] = data
        files[f"{seat.name}/{VIEW}{SIGNATURE}"] = sign(key, data)
        files[f"{seat.name}/{REPORT}"] = report
    return files
