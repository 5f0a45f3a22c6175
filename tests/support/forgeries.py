"""What a dishonest umpire can do: he holds the signing key, so all that he alters is properly signed."""

import json
from hashlib import sha256

import msgspec

from pbem.judge.signed_files import signed_files
from pbem.ledger.records import Snapshot
from pbem.ledger.sshsig import sign
from pbem.ledger.store import Store

from support.small_game import last_step, snapshot, stored


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def digest_of(path):
    return sha256(path.read_bytes()).hexdigest()


def resign(game, path, change):
    """Let `change` alter a snapshot or view in place, and sign the result."""
    document = json.loads(path.read_bytes())
    change(document)
    path.write_bytes(canonical(document))
    path.with_name(f"{path.name}.sig").write_bytes(sign(Store(game).signing_key(), path.read_bytes()))


def rewrite_history(game, step, change):
    """Alter a snapshot, then make its views and reports, and every later link, agree with it."""
    store = Store(game)
    for number in range(step, last_step(game) + 1):
        document, views = snapshot(game, number), {}
        if number:
            document["previous"] = digest_of(stored(game, "state.json", number - 1))
            views = {name: digest_of(stored(game, f"{name}/view.json", number - 1)) for name in document["commanders"]}
        if number == step:
            change(document)
        forged = msgspec.json.decode(canonical(document), type=Snapshot)
        for name, data in signed_files(forged, store.signing_key(), store.secret(forged.secret), views).items():
            stored(game, name, number).write_bytes(data)


def rewrite_view(game, step, commander, change):
    """Alter a view, and make the commander's later views follow from it."""
    resign(game, stored(game, f"{commander}/view.json", step), change)
    for number in range(step + 1, last_step(game) + 1):
        link = {"previous_view": digest_of(stored(game, f"{commander}/view.json", number - 1))}
        resign(game, stored(game, f"{commander}/view.json", number), lambda v, to=link: v["body"]["seal"].update(to))
