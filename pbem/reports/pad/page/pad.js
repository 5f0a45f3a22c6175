// What the page knows at this moment.

export const ANYWHERE = "*";
export const ALL = "all";

export const pad = {
  /** What the judge wrote into the page. */
  data: null,
  /** The orders: for each subject, the choices made for it, or else a line of text. */
  plans: [],
  /** The names of the units, or of the one formation, that the player has in hand. */
  selected: [],
  /** What the first of them is, and the choices that all of them have next. */
  offer: { title: "", remarks: [], points: "", choices: [] },
  /** The group of choices that pointing at the map picks from. */
  mode: "",
  /** A standing order that waits for its place. */
  wanted: null,
  /** The place under the mouse or the keyboard's cursor. */
  cursor: "",
  /** The town whose battle board is shown in place of the map. */
  battle: "",
  /** The served pad's check of the orders as they stand. */
  verdict: null,
  /** Why the server did not answer, if it did not. */
  trouble: "",
  /** Draws the page again. */
  render: () => {},
};

export const unitNamed = (name) => pad.data.units.find((unit) => unit.name === name);

export const ownCounter = (name) =>
  pad.data.table.counters.find((counter) => counter.name === name && counter.side === pad.data.side);

export const membersOf = (name) => pad.data.units.filter((unit) => unit.name === name || unit.groups.includes(name));
