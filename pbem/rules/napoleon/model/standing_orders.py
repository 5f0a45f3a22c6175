"""The standing orders of Napoleon: what they are, and what a stored one means."""

from collections.abc import Callable

from msgspec import Struct

from pbem.engine.standing import Topic
from pbem.rules.napoleon.model.blocks import Block, Post, Town
from pbem.rules.napoleon.model.field import Field

ASK_BY_DEFAULT = "ask above 6"
WHEN_BREAKING = "when breaking"
TOPICS = (
    Topic(
        "battle",
        "battle auto|ask|ask above N|ask when breaking",
        ASK_BY_DEFAULT,
        "Whether your battle plan fights for you, or you are asked for your deployment and each battle turn: always, "
        "once more than N of your blocks have joined the battle, or only while a column is breaking.",
        notes={f"ask {WHEN_BREAKING}": "Your plan deploys and fights. You are asked while a column is breaking."},
        samples=tuple(f"ask above {blocks}" for blocks in (3, 6, 9, 12)),
    ),
    Topic(
        "deploy",
        "deploy BLOCK... POST",
        "infantry and guns spread evenly, cavalry in reserve",
        "Where the plan puts these blocks: `left`, `centre`, `right` or `reserve`. Give one line for each post; "
        "a new line for a post replaces the old.",
    ),
    Topic(
        "reinforce",
        "reinforce all|none|from TOWN...",
        "all",
        "From which adjacent towns the plan brings up a block, the strongest, in each battle turn.",
    ),
    Topic(
        "retreat",
        "retreat [to TOWN...] [below N] [when breaking]",
        "when outnumbered two to one; to the most friends",
        "Where your blocks go if they can, in any retreat or rout; below how many blocks the plan gives up; and "
        "whether it also does when it cannot keep a column from breaking.",
        samples=tuple(f"below {blocks}" for blocks in (4, 6, 8, 10)),
    ),
    Topic("supply", "supply first", "the weakest", "Blocks that are to be lost first when a supply town is taken."),
)


def wants_asking(field: Field, block: Block, town: Town, is_breaking: Callable[[], bool]) -> bool:
    """Whether a block's commander wants to give the orders for the battle in this town himself."""
    wish = field.standing_order(block, "battle", town) or ASK_BY_DEFAULT
    if wish.endswith(WHEN_BREAKING):
        return is_breaking()
    words = wish.split()
    joined = [
        b for b in field.position.blocks if town in (b.at, b.fought_at) and field.commander(b) == field.commander(block)
    ]
    return words[0] == "ask" and (len(words) == 1 or len(joined) > int(words[-1]))


def post_of(field: Field, block: Block) -> Post | None:
    """The post that a standing order gives a block, if any. The order for its town wins over that for all."""
    posts = [post for post in Post if block.name in (field.standing_order(block, f"deploy {post}") or "").split()]
    general = [
        post
        for post in posts
        if block.name in (field.play.standing_order(block.id, (), f"deploy {post}") or "").split()
    ]
    return min(posts, key=lambda post: post in general, default=None)


def may_reinforce(field: Field, block: Block, town: Town) -> bool:
    """Whether the plan may bring a block up to the battle in this town."""
    words = (field.standing_order(block, "reinforce", town) or "all").split()
    return words == ["all"] or block.at in words[1:]


class Withdrawal(Struct, frozen=True):
    """A standing order to retreat: the towns to prefer, and when to give up."""

    towns: list[Town]
    below: int | None
    when_breaking: bool


def withdrawal_of(field: Field, block: Block, town: Town) -> Withdrawal:
    """A block's standing order to retreat from the battle in this town."""
    wish = field.standing_order(block, "retreat", town) or ""
    words = wish.removesuffix(WHEN_BREAKING).split()
    below = int(words[-1]) if words[-2:-1] == ["below"] else None
    towns = words[1 : None if below is None else -2] if words[:1] == ["to"] else []
    return Withdrawal(towns, below, wish.endswith(WHEN_BREAKING))
