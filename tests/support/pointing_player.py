"""A simple player who only points: he closes with the enemy, and attacks whatever is ringed in red."""

from math import dist

from support.pad import contents_of


class PointingPlayer:
    """He reads off the map where each counter stands, and knows no rule."""

    def __init__(self, pad, page):
        data = contents_of(page)
        table = data["table"]
        self.pad, self.units, self.battles = pad, data["units"], table["battles"]
        self.has_towns = table["hasTowns"]
        places = data["options"]["places"]
        self.spots = dict(zip(places, zip(table["eastings"], table["southings"], strict=True), strict=False))
        self.foes = sorted({each["at"] for each in table["counters"] if each["side"] != data["side"] and each["at"]})
        self.taken = {each["at"] for each in table["counters"]}
        self.leaders = {each["name"] for each in table["counters"] if each["about"].startswith("leader")}

    def nearness(self, place):
        return min(dist(self.spots[place], self.spots[foe]) for foe in self.foes)

    def foremost(self):
        """His troops on the map, those nearest the enemy first."""
        troops = [unit for unit in self.units if unit["at"] and unit["name"] not in self.leaders]
        return sorted(troops, key=lambda unit: self.nearness(unit["at"]))

    def attack(self):
        if targets := self.pad.marked("target"):
            self.pad.point(targets[0])
        return bool(targets)

    def lead(self, unit):
        """Take a unit in hand, and attack with it; or else move it toward the enemy, and attack if it then can."""
        pad = self.pad
        pad.point(unit["at"])
        if not pad.heading().startswith(f"{unit['name']},"):
            pad.press("done")
            pad.press(f"unit {unit['name']}")
        if not self.attack() and (free := sorted(set(pad.marked("reach")) - self.taken)):
            self.taken.add(goal := min(free, key=self.nearness))
            pad.point(goal)
            self.attack()
        self.take_back_if_refused()
        pad.press("done")

    def take_back_if_refused(self):
        while self.pad.page.evaluate("Boolean(document.querySelector('#lines li .fault'))"):
            self.pad.press_on("#undo")

    def mend(self):
        """Add what the served pad says is missing; and if that will not do, take lines back until all is well."""
        pad = self.pad
        if pad.has('[data-key="complete"]'):
            pad.press("complete")
        while pad.page.is_disabled('[data-key="submit"]'):
            pad.press_on("#undo")

    def march_the_rest(self, most=99):
        for formation in self.pad.keys("formation")[:most]:
            self.pad.press(f"formation {formation}")
            self.pad.point(self.foes[0])
            self.take_back_if_refused()
            self.pad.press("done")

    # On a map of towns

    def set_up(self, most=99):
        """Fill the first town with room, a few blocks at a time."""
        pad = self.pad
        for start in range(0, min(len(self.units), most), 3):
            pad.press(f"unit {self.units[start]['name']}")
            offered = pad.keys("stack")
            for name in (unit["name"] for unit in self.units[start + 1 : start + 3] if unit["name"] in offered):
                pad.press(f"stack {name}")
            towns = pad.marked("reach")
            pad.point(towns[start // 6 % len(towns)])
            self.take_back_if_refused()
            pad.press("done")

    def advance(self, groups=2, blocks=4):
        """Send some blocks of his largest groups one town toward the enemy."""
        pad, towns = self.pad, [unit["at"] for unit in self.units]
        for town in sorted(set(towns), key=lambda town: (-towns.count(town), town))[:groups]:
            pad.point(town)
            for name in pad.keys("stack")[1:blocks]:
                pad.press(f"stack {name}")
            near = [
                words.split()[1] for words in pad.keys("choice") if words.startswith("move") and len(words.split()) == 2
            ]
            if near := near or pad.marked("reach"):
                pad.point(min(near, key=self.nearness))
            self.take_back_if_refused()
            pad.press("done")

    def fight(self, most=99):
        """On each battle board, deploy a block to each column in turn; or later fire, engage or come up."""
        pad = self.pad
        for battle in self.battles:
            pad.press(f"board-tab {battle['at']}")
            for number, name in enumerate(pad.keys("board")[:most]):
                pad.press(f"board {name}")
                column = f"deploy {battle['columns'][number % 3]}"
                if deed := next((each for each in ("fire", "engage", column) if each in pad.keys("cell")), None):
                    pad.press(f"cell {deed}")
                self.take_back_if_refused()
                pad.press("done")
