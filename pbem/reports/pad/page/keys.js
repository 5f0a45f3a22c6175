// The keyboard: a cursor on the map, and a key for each common deed.

import { byId } from "./dom.js";
import { pad } from "./pad.js";
import { takeNext } from "./panel.js";
import { drawCursor } from "./sketch.js";
import { reveal, zoom } from "./viewport.js";

const DIRECTIONS = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] };
/** Where the cursor's last run across the map began, so that it keeps to its row of hexes. */
let lane = { place: "", y: 0 };

function moveCursor([dx, dy]) {
  const { spots } = pad.data.table;
  const from = spots[pad.cursor];
  if (!from) {
    pad.cursor = pad.data.units.find((unit) => unit.at)?.at ?? Object.keys(spots)[0];
    return;
  }
  const row = dx && lane.place === pad.cursor ? lane.y : from[1];
  const effort = ([x, y]) => {
    const ahead = (x - from[0]) * dx + (y - from[1]) * dy;
    const aside = Math.abs((x - from[0]) * dy + (y - from[1]) * dx);
    return ahead > 0 && aside <= 1.5 * ahead ? ahead + 1.2 * aside + Math.abs(y - row) / 1000 : Infinity;
  };
  const [name, spot] = Object.entries(spots).reduce((best, each) => (effort(each[1]) < effort(best[1]) ? each : best));
  if (effort(spot) < Infinity) pad.cursor = name;
  lane = { place: pad.cursor, y: dx ? row : spots[pad.cursor][1] };
}

/** Listen to the keyboard. `deeds` has functions to `point` at a place, `escape`, `undo` and `redo`. */
export function watchKeys(deeds) {
  const next = () => {
    takeNext();
    byId("viewport").focus();
  };
  const anywhere = { n: next, u: deeds.undo, r: deeds.redo, escape: deeds.escape };
  const zooming = { "+": () => zoom(1.3), "=": () => zoom(1.3), "-": () => zoom(1 / 1.3) };
  document.addEventListener("keydown", (event) => {
    if (event.target.closest("input, select, dialog") || event.altKey) return;
    const key = event.key.toLowerCase();
    const withControl = { z: event.shiftKey ? deeds.redo : deeds.undo, y: deeds.redo };
    let deed = event.ctrlKey || event.metaKey ? withControl[key] : (anywhere[key] ?? zooming[key]);
    if (event.target === byId("viewport") && event.key in DIRECTIONS) {
      deed = () => {
        moveCursor(DIRECTIONS[event.key]);
        reveal(pad.cursor);
        drawCursor();
      };
    }
    if (event.target === byId("viewport") && ["enter", " "].includes(key)) deed = () => deeds.point(pad.cursor);
    if (!deed) return;
    event.preventDefault();
    deed();
  });
}
