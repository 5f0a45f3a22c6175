// Panning and zooming the map, by mouse, wheel and fingers; and telling a tap from a drag.

import { byId } from "./dom.js";
import { pad } from "./pad.js";

const LARGEST = 2.5;
/** Below this scale a counter cannot be read. */
const LEGIBLE = 0.7;
/** How many pixels a pointer may stray and still make a tap. */
const SLIP = 7;
const camera = { x: 0, y: 0, scale: 1 };

const windowBox = () => byId("viewport").getBoundingClientRect();
const within = (least, value, most) => Math.min(Math.max(value, least), most);

function wholeScale() {
  const [{ width, height }, { map }] = [windowBox(), pad.data.table];
  return Math.min(width / map.width, height / map.height, 1.2);
}

/** Move the camera, but never so far that the map leaves the middle of the window. */
function look(x, y, scale) {
  const [{ width, height }, { map }] = [windowBox(), pad.data.table];
  camera.scale = scale;
  camera.x = within(width / 2 - map.width * scale, x, width / 2);
  camera.y = within(height / 2 - map.height * scale, y, height / 2);
  byId("sheet-of-map").style.transform = `translate(${camera.x}px, ${camera.y}px) scale(${scale})`;
}

export function zoom(factor, [x, y] = [windowBox().width / 2, windowBox().height / 2]) {
  const scale = within(wholeScale() * 0.9, camera.scale * factor, LARGEST);
  const ratio = scale / camera.scale;
  look(x - (x - camera.x) * ratio, y - (y - camera.y) * ratio, scale);
}

/** Put a spot in the middle, or as near it as leaves no needless margin. */
function centre([x, y], scale) {
  const [{ width, height }, { map }] = [windowBox(), pad.data.table];
  const offset = (room, length, at) =>
    length < room ? (room - length) / 2 : within(room - length, room / 2 - at * scale, 0);
  look(offset(width, map.width * scale, x), offset(height, map.height * scale, y), scale);
}

export const showWhole = () => centre([0, 0], wholeScale());

/** Begin with the whole map if it can be read so, and else with the middlemost of these places. */
export function showFirst(places) {
  const spots = places.map((place) => pad.data.table.spots[place]).filter(Boolean);
  const spread = ([x, y]) => spots.reduce((sum, spot) => sum + Math.hypot(spot[0] - x, spot[1] - y), 0);
  const [middle] = spots.toSorted((a, b) => spread(a) - spread(b));
  if (middle) centre(middle, Math.max(wholeScale(), within(LEGIBLE, windowBox().width / 1000, 1)));
  else showWhole();
}

function isInSight(place) {
  const [{ width, height }, spot] = [windowBox(), pad.data.table.spots[place]];
  const [x, y] = [camera.x + spot[0] * camera.scale, camera.y + spot[1] * camera.scale];
  return x === within(50, x, width - 50) && y === within(50, y, height - 50);
}

/** Pan to a place if it is out of sight, or near the edge. */
export function reveal(place) {
  const spot = pad.data.table.spots[place];
  if (spot && !isInSight(place)) centre(spot, camera.scale);
}

/** Bring some of these places into sight, large enough to point at, unless some are so already. */
export function revealSome(places) {
  if (places.length && (camera.scale < LEGIBLE * 0.7 || !places.some(isInSight))) showFirst(places);
}

export function placeAt([x, y]) {
  const { spots, hasTowns } = pad.data.table;
  let [nearest, least] = ["", hasTowns ? 64 : 44];
  for (const [name, spot] of Object.entries(spots)) {
    const distance = Math.hypot(spot[0] - x, spot[1] - y);
    if (distance < least) [nearest, least] = [name, distance];
  }
  return nearest;
}

/** Listen to the map. `tap` and `hover` are given a spot in the map's own lengths. */
export function watchMap(tap, hover) {
  const viewport = byId("viewport");
  const pointers = new Map();
  let strayed = 0;
  const inWindow = (event) => [event.clientX - windowBox().left, event.clientY - windowBox().top];
  const onMap = ([x, y]) => [(x - camera.x) / camera.scale, (y - camera.y) / camera.scale];
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const release = (event) => {
    pointers.delete(event.pointerId);
    viewport.classList.toggle("dragged", pointers.size > 0);
  };

  viewport.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    strayed = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, inWindow(event));
    viewport.setPointerCapture(event.pointerId);
  });
  viewport.addEventListener("pointermove", (event) => {
    const [before, now] = [pointers.get(event.pointerId), inWindow(event)];
    if (!before) return hover(onMap(now));
    if (strayed <= SLIP && gap(before, now) <= SLIP) return;
    strayed = Infinity;
    viewport.classList.add("dragged");
    pointers.set(event.pointerId, now);
    const other = [...pointers.values()].find((each) => each !== now);
    if (other) zoom(gap(now, other) / (gap(before, other) || 1), other);
    else look(camera.x + now[0] - before[0], camera.y + now[1] - before[1], camera.scale);
  });
  viewport.addEventListener("pointerup", release);
  viewport.addEventListener("pointercancel", release);
  viewport.addEventListener("click", (event) => strayed <= SLIP && tap(onMap(inWindow(event))));
  viewport.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-within(-60, event.deltaY * (event.deltaMode ? 20 : 1), 60) / 300), inWindow(event));
  });
}
