"""The umpire's amendments to a block, a road or a table."""

from msgspec.structs import replace

from pbem.board.towns import Road
from pbem.engine.amendments import Amendment, BaseAmendments, Values, amended_fields, changed_fields, find_unit, refuse
from pbem.engine.documents.keys import unknown_keys
from pbem.engine.events import Change
from pbem.errors import PbemError
from pbem.notation.text import fold
from pbem.rules.napoleon.model.blocks import Fate, Post
from pbem.rules.napoleon.model.position import Position

_FIELDS = ("at", "strength", "full", "post", "forward", "square", "stood", "blooded", "retreated")


class Amendments(BaseAmendments[Position]):
    def kinds(self) -> dict[str, Amendment]:
        return {"unit": self.block, "road": self.road, "table": self.table}

    def _town(self, name: str) -> str:
        """A town as the map spells it; any other name as it is."""
        return next((town for town in self.position.setting.towns if fold(town) == fold(name)), name)

    def block(self, name: str, values: Values) -> list[Change]:
        """Change fields of one block. The enemy is told nothing of it, and sees only what changes on the map."""
        position = self.position
        block = find_unit(position.blocks, name)
        new = amended_fields(block, values, _FIELDS, block.name)
        if values.get("at") == "gone":
            new.at, new.fate, new.strength = None, Fate.ELIMINATED, 0
        elif "at" in values:
            new.at, new.fate = self._town(values["at"]), None
        if new.at != block.at and "post" not in values:
            new.leave_battle()
            deployed = any(battle.town == new.at and new.side in battle.deployed for battle in position.battles)
            new.post = Post.RESERVE if deployed else None
        position.blocks[position.blocks.index(block)] = new
        return [replace(change, secret_of=block.side) for change in changed_fields(block.name, block, new)]

    def road(self, name: str, values: Values) -> list[Change]:
        """Change the `kind` or the `river` of the road between two towns, which may add or remove it."""
        setting = self.position.setting
        ends = tuple(self._town(end.strip()) for end in name.split(","))
        if len(set(ends)) != 2 or len(ends) != 2 or not set(ends) <= set(setting.towns):
            raise PbemError(f'"{name}" should be two towns of the map, such as Ligny,Namur.')
        refuse(unknown_keys(values, ("kind", "river"), name))
        old = next((road for road in setting.roads if set(road.ends) == set(ends)), None)
        before = {"kind": "none", "river": "none"}
        if old:
            before = {"kind": "major" if old.major else "minor", "river": old.river or "none"}
        after = before | dict(values)
        if after["kind"] not in ("major", "minor", "none"):
            raise PbemError("kind: should be major, minor or none.")
        setting.roads = [road for road in setting.roads if road is not old]
        if after["kind"] != "none":
            river = "" if after["river"] == "none" else after["river"]
            setting.roads.append(Road((ends[0], ends[1]), after["kind"] == "major", river))
        return [Change(f"{ends[0]} to {ends[1]}", key, before[key], after[key]) for key in values]
