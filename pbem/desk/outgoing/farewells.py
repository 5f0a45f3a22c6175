"""The last message to an address that has lost its seat. It holds no key."""

from pbem.desk.office import Office
from pbem.desk.outgoing.post import post_elsewhere
from pbem.engine.acts import Replace
from pbem.engine.canonical import digest
from pbem.engine.hosting import Conduct
from pbem.engine.prose import Part, Passage, Section
from pbem.mail.write.message import Outgoing
from pbem.reports.hosting import conduct_notes


def _explanation(office: Office, commander: str) -> list[Part]:
    """Why the seat's mail goes elsewhere; nothing if he has agreed to it, or an umpire has only mended an address."""
    step = office.game.last
    if isinstance(step.act, Replace) and step.act.commander == commander:
        conduct = step.snapshot.conduct or Conduct()
        if conduct.consent and conduct.consent.reply.guest == commander:
            return []
        replaced = f"The {office.title} has replaced you, in step {step.number}."
        return [replaced, *conduct_notes(conduct), Passage("His reason:", quoted=step.act.reason)]
    if office.game.terms:
        return ["The host has changed the address in his settings. If you did not ask for that, tell him."]
    return []


def write_farewell(office: Office, commander: str, address: str) -> None:
    """Tell a seat's former address that it gets the seat's mail no longer, if there is anything to explain."""
    if not (explanation := _explanation(office, commander)):
        return
    number = office.game.number
    parts = [f"The mail of {commander} in {office.name} no longer comes to this address.", *explanation]
    subject = f"[{office.name}] {commander} step {number}: your seat has a new address"
    outgoing = Outgoing.of(f"former {commander}", subject, [Section(f"{office.name}: your seat", parts)])
    name = f"{number:04}-former-{commander}-{digest(address.encode())[:8]}.eml"
    office.journal.farewells[name] = address
    post_elsewhere(office, name, outgoing, address)
