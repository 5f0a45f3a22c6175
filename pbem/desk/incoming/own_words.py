"""A keyed message that is a person's words, and no orders. The judge cannot answer it, so the umpire gets it."""

from itertools import takewhile

from pbem import limits
from pbem.desk.office import Office
from pbem.desk.outgoing.post import tell_umpire
from pbem.engine.prose import Part, Passage, Verbatim
from pbem.mail.read.letter import Letter
from pbem.mail.read.lines import Zone
from pbem.mail.read.quotations import Memory

_FEWEST_WORDS = 3


def own_words(letter: Letter, memory: Memory) -> list[str]:
    """His lines above any signature, if they say something that he has not said before. Their zones must be marked."""
    own = (line.text for line in letter.body if line.zone is Zone.OWN and line.text)
    lines = list(takewhile(lambda text: text != "--", own))
    new_words = sum(len(text.split()) for text in lines[:100] if not memory.knows(text))
    return lines if new_words >= _FEWEST_WORDS else []


def pass_on(office: Office, commander: str, lines: list[str], mark: str) -> str:
    """Returns what to tell him."""
    if office.umpire_plays:
        return f'Nobody has read your words: the {office.title} plays too, so he is passed only a "protest".'
    if not office.umpires_address:
        return ""
    parts: list[Part] = [
        Passage(f"{commander} writes, with his key and no orders:", quoted=" ".join(lines)[: limits.LETTER_LENGTH]),
        "To answer him:",
        Verbatim([f'  pbem announce {office.path} "YOUR ANSWER" --to {commander}']),
    ]
    topic = f"{commander} writes"
    tell_umpire(office, f"words-{mark}", topic, parts)
    return "Your words have been passed on to the umpire."
