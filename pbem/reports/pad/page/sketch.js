// What is drawn over the map: the orders so far, and the choices that can be pointed at.

import { byId, faceOf, fill, groupedBy, svg } from "./dom.js";
import { planOf } from "./orders.js";
import { ANYWHERE, membersOf, ownCounter, pad, unitNamed } from "./pad.js";
import { choicesAt, ends, hasOrders, isTurn } from "./pointing.js";

const HEX_RADIUS = 44;
const HEX_PITCH = 76;
const HANDLE_DISTANCE = 50;
const HANDLE_RADIUS = 15;

/** The spot of a place. A cell of a battle board is at its town. */
const spotOf = (place) => pad.data.table.spots[place?.split(":")[0]];
const listed = (spots) => spots.map((spot) => spot.join(",")).join(" ");

function toward([x, y], hour, distance) {
  return [x + distance * Math.sin((hour * Math.PI) / 6), y - distance * Math.cos((hour * Math.PI) / 6)];
}

function outline(place, attributes, inset = 0) {
  const spot = spotOf(place);
  if (pad.data.table.hasTowns) return svg("circle", { cx: spot[0], cy: spot[1] - 8, r: 46 - inset, ...attributes });
  const corners = [1, 3, 5, 7, 9, 11].map((hour) => toward(spot, hour, HEX_RADIUS - inset));
  return svg("polygon", { points: listed(corners), ...attributes });
}

/** An arrow through these places, which stops short of the counter in the last. */
function arrow(places, kind) {
  const spots = places.map(spotOf).filter((spot, index, all) => spot && spot !== all[index - 1]);
  if (spots.length < 2) return null;
  const [[x0, y0], [x1, y1]] = spots.slice(-2);
  const hour = (Math.atan2(x1 - x0, y0 - y1) * 6) / Math.PI;
  const tip = toward([x1, y1], hour, pad.data.table.hasTowns ? -16 : -22);
  const head = [tip, toward(tip, hour + 5.1, 17), toward(tip, hour - 5.1, 17)];
  const shaft = listed([...spots.slice(0, -1), toward(tip, hour, -10)]);
  const parts = [svg("polyline", { points: shaft, class: "halo" }), svg("polyline", { points: shaft })];
  return svg("g", { class: `arrow ${kind}` }, parts, svg("polygon", { points: listed(head) }));
}

function label([x, y], text, attributes = {}) {
  const squeezed = text.length > 9 && { textLength: 54, lengthAdjust: "spacingAndGlyphs" };
  return svg("text", { x, y, ...squeezed, ...attributes }, text);
}

/** The counter that stands for the units that the orders bring to one place, where `staying` others are. */
function ghost(place, arrivals, staying) {
  const [[name, end]] = arrivals;
  const { colours, hasTowns } = pad.data.table;
  const [x, y] = hasTowns ? toward(spotOf(place), 6, 44) : spotOf(place);
  const plate = ([left, top], height) =>
    svg("rect", { x: left - 29, y: top - height / 2, width: 58, height, rx: 3, fill: colours.fill, class: "ghost" });
  const count = label([x, y + 8], `+${arrivals.length}`, { fill: colours.ink, class: "count" });
  if (hasTowns) return [plate([x, y], 28), count];
  const stance = [end.formation, end.facing].filter(Boolean).join(" ");
  const second = end.wing ? toward([x, y], end.wing, HEX_PITCH) : spotOf(end.second);
  const wedge = end.facing && [-0.5, 0, 0.5].map((turn) => toward([x, y], end.facing + turn, turn ? 33 : 44));
  const more = arrivals.length - 1 + staying;
  const rows = [name, stance, more && `+${more} more`].filter(Boolean);
  return [
    second && svg("polyline", { points: listed([[x, y], second]), class: "band", stroke: colours.line }),
    wedge && svg("polygon", { points: listed(wedge), fill: colours.line, class: "wedge" }),
    plate([x, y + 3], 42),
    rows.map((row, index) => label([x, y + 14 + 13 * index - 6.5 * rows.length], row, { fill: colours.ink })),
  ];
}

/** A hex that units have left: faded, with the top counter of those that stay. */
function vacated(place, [top, ...others]) {
  const [x, y] = spotOf(place);
  const face = top && faceOf(top, { x: x - 29, y: y - 17, width: 68, height: 42 });
  const more = others.length > 0 && label([x, y + 36], `+${others.length} more`, { stroke: "#fff" });
  return [outline(place, { class: "left" }, 1), face, more];
}

/** The arrows of marches and attacks, from wherever the orders leave each unit. The judge's own are truer. */
function aims(after) {
  const isEnemy = (place) =>
    pad.data.table.counters.some(({ at, second, side }) => [at, second].includes(place) && side !== pad.data.side);
  const arrowsOf = (step, from) => {
    if (step.isUntried) return arrow([from, step.at], "march");
    const targets = pad.verdict ? [] : step.words.split(/,? /).filter(isEnemy);
    return targets.map((to) => arrow([from, to], "attack"));
  };
  const own = pad.plans.map((plan) =>
    plan.subjects
      .flatMap(membersOf)
      .map(({ name, at }) => plan.steps.map((step) => arrowsOf(step, after.get(name)?.at ?? at))),
  );
  return [own, pad.verdict?.attacks.map((path) => arrow(path, "attack"))];
}

/** The odds that the judge gives against each target. */
function oddsTags() {
  const aimed = groupedBy(pad.verdict?.aims.filter(({ at }) => spotOf(at)) ?? [], ({ at }) => at);
  const tag = ({ at, text }, row) => svg("text", { x: spotOf(at)[0], y: spotOf(at)[1] + 40 + 16 * row }, text);
  return [...aimed.values()].map((tags) => svg("g", { class: "odds" }, tags.map(tag)));
}

function orderShapes() {
  const after = ends();
  const origin = (name) => ownCounter(name)?.at;
  const moved = [...after].filter(([name, end]) => spotOf(end.at) && spotOf(end.at) !== spotOf(origin(name)));
  const left = new Set(moved.map(([name]) => origin(name)).filter(spotOf));
  const shown = pad.data.table.hasTowns ? moved : [...after].filter(([, end]) => spotOf(end.at));
  const staying = (place) => pad.data.table.counters.filter(({ at, name }) => at === place && !after.has(name));
  const stillDone = pad.data.units.filter(({ name, at }) => spotOf(at) && hasOrders(name) && !after.has(name));
  return [
    !pad.data.table.hasTowns && [...left].map((place) => vacated(place, staying(place))),
    moved.map(([name, end]) => arrow([origin(name), ...(end.path?.length ? end.path : [end.at])], "move")),
    aims(after),
    [...groupedBy(shown, ([, end]) => end.at.split(":")[0])].map(([place, arrivals]) =>
      ghost(place, arrivals, staying(place).length),
    ),
    stillDone.map(({ at }) => label(toward(spotOf(at), 10, 36), "✓", { class: "done" })),
  ];
}

/** Where the first unit in hand stands, after what has been chosen for it. */
export function placeInHand(name = pad.selected[0]) {
  return (planOf(pad.selected) && ends().get(name)?.at) || unitNamed(name)?.at;
}

/** The arrows around the unit in hand by which it is turned, each with its choice and its spot. */
function handles() {
  const spot = spotOf(placeInHand());
  const turns = pad.offer.choices.filter((each) => each.group === pad.mode && isTurn(each) && spot);
  return turns.map((choice) => ({ choice, spot: toward(spot, choice.facing, HANDLE_DISTANCE) }));
}

export function handleAt([x, y]) {
  return handles().find(({ spot }) => Math.hypot(spot[0] - x, spot[1] - y) <= HANDLE_RADIUS + 2)?.choice;
}

function handle({ choice, spot }) {
  const points = listed([0, 4.6, 7.4].map((turn) => toward(spot, choice.facing + turn, turn ? 9 : 10)));
  const disc = svg("circle", { cx: spot[0], cy: spot[1], r: HANDLE_RADIUS - 2 });
  return svg("g", { class: "handle", "data-words": choice.words }, disc, svg("polygon", { points }));
}

function reachShapes() {
  const live = pad.offer.choices.filter((each) => each.group === pad.mode && each.at !== ANYWHERE && spotOf(each.at));
  const signs = (choice) => choice.marks.map((mark) => mark.sign).join("");
  const { counters, hasTowns } = pad.data.table;
  const held = new Set(counters.map((counter) => counter.at));
  return live.map((choice) => {
    const kind = ["reach", signs(choice) && "marked", held.has(choice.at) && "occupied"].filter(Boolean).join(" ");
    const [x, y] = hasTowns ? toward(spotOf(choice.at), 9.5, 28) : toward(spotOf(choice.at), 6.8, 35);
    const cost = svg("text", { class: "cost", x, y }, choice.cost + signs(choice));
    return [outline(choice.at, { class: kind, "data-place": choice.at }, 2), cost];
  });
}

export function drawSketch() {
  const held = pad.selected.flatMap(membersOf).map(({ name }) => placeInHand(name));
  const targets = pad.offer.choices.filter((choice) => choice.kind === "attack").map((choice) => choice.at);
  const rings = (places, kind) =>
    [...new Set(places)].filter(spotOf).map((place) => outline(place, { class: kind, "data-place": place }, 2));
  const shapes = [
    reachShapes(),
    orderShapes(),
    rings(held, "held"),
    rings(targets, "target"),
    oddsTags(),
    handles().map(handle),
  ];
  fill(byId("sketch"), shapes, svg("g", { id: "cursor" }));
  drawCursor();
}

/** Mark the place under the cursor, with the way there, and say what it holds and what pointing at it would do. */
export function drawCursor() {
  const place = pad.cursor;
  const choices = spotOf(place) ? choicesAt(place) : [];
  const ways = choices.filter((choice) => choice.path.length).map((choice) => [placeInHand(), ...choice.path]);
  fill(byId("cursor"), spotOf(place) && outline(place, { class: "cursor" }), ways[0] && arrow(ways[0], "preview"));
  const counters = pad.data.table.counters.filter((counter) => place && [counter.at, counter.second].includes(place));
  const cost = (choice) => choice.cost && `${choice.cost} ${pad.offer.points}`;
  const told = choices.map((choice) =>
    [choice.group, cost(choice), ...choice.marks.map((mark) => mark.meaning), ...choice.notes]
      .filter(Boolean)
      .join(" · "),
  );
  const inFull = (counter) => `${counter.name} (${counter.about})`;
  const holds = counters.map((counter) => (counters.length > 3 ? counter.name : inFull(counter))).join(", ");
  const tip = pad.wanted ? [`Point at the place for "${pad.wanted.start.trim()}".`] : [];
  byId("tip").textContent = [...tip, [place, holds].filter(Boolean).join(": "), ...told].filter(Boolean).join("\n");
}
