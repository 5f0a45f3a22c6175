// Starting the page, and joining its parts.

import { drawBattles } from "./battles.js";
import { button, byId, el, fill, showDrawing } from "./dom.js";
import { watchKeys } from "./keys.js";
import { choicesIn, unpacked } from "./options.js";
import { canRedo, canUndo, keptPlans, redo, undo } from "./orders.js";
import { pad } from "./pad.js";
import { armyPlan, drawPanel } from "./panel.js";
import { choose, meaningsOf, refresh, select } from "./pointing.js";
import { addTyped, drawSheet } from "./sheet.js";
import { drawCursor, drawSketch, handleAt } from "./sketch.js";
import { placeAt, showFirst, showWhole, watchMap, zoom } from "./viewport.js";

function render() {
  const focused = document.activeElement?.dataset.key;
  drawSketch();
  drawBattles();
  drawPanel();
  drawSheet();
  byId("undo").disabled = !canUndo();
  byId("redo").disabled = !canRedo();
  if (focused && document.activeElement === document.body) {
    const again = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === focused);
    (again ?? byId("viewport")).focus({ preventScroll: true });
  }
}

function closeChooser() {
  if (byId("chooser").contains(document.activeElement)) byId("viewport").focus();
  byId("chooser").hidden = true;
}

/** Do what pointing at a place means; or ask, if it could mean several things or one that may be a slip. */
function point(place) {
  closeChooser();
  pad.cursor = place;
  drawCursor();
  const meanings = place ? meaningsOf(place) : [];
  if (meanings.length === 1 && !meanings[0].isUntried) return meanings[0].act();
  if (!meanings.length) return;
  const entry = ({ label, notes, act }) =>
    button(`meaning ${label}`, [el("b", {}, label), notes.map((note) => el("small", {}, note))], () => {
      closeChooser();
      act();
    });
  fill(byId("chooser"), meanings.map(entry), button("cancel", "Cancel", closeChooser)).hidden = false;
  byId("chooser").firstChild.focus({ preventScroll: true });
}

function tap(spot) {
  const turn = handleAt(spot);
  if (turn) choose(turn);
  else point(placeAt(spot));
}

function hover(spot) {
  const place = placeAt(spot);
  if (place === pad.cursor || !byId("chooser").hidden) return;
  pad.cursor = place;
  drawCursor();
}

function listen() {
  const andRefresh = (deed) => () => {
    closeChooser();
    deed();
    refresh();
  };
  const showPane = (name) => () => {
    document.body.dataset.pane = name;
  };
  const clicks = {
    undo: andRefresh(undo),
    redo: andRefresh(redo),
    "show-help": () => byId("help").showModal(),
    "zoom-in": () => zoom(1.4),
    "zoom-out": () => zoom(1 / 1.4),
    "zoom-whole": showWhole,
    "tab-unit": showPane("unit"),
    "tab-orders": showPane("orders"),
  };
  for (const [id, deed] of Object.entries(clicks)) byId(id).addEventListener("click", deed);
  byId("typing").addEventListener("submit", addTyped);
  document.querySelector("aside").addEventListener("click", closeChooser);
  watchMap(tap, hover);
  const putDown = () => (byId("chooser").hidden ? select([]) : closeChooser());
  watchKeys({ point, escape: putDown, undo: clicks.undo, redo: clicks.redo });
}

function layOutTable() {
  const { title, subtitle, table, units, served } = pad.data;
  const spot = (x, index) => [pad.data.options.places[index], [x, table.southings[index]]];
  table.spots = Object.fromEntries(table.eastings.map(spot));
  document.head.append(el("style", {}, table.lettering));
  byId("title").textContent = title;
  byId("subtitle").textContent = subtitle;
  showDrawing(byId("map"), table.map);
  showDrawing(byId("sketch"), { ...table.map, svg: "" });
  showDrawing(byId("key"), table.key);
  Object.assign(byId("sheet-of-map").style, { width: `${table.map.width}px`, height: `${table.map.height}px` });
  pad.battle = table.battles.find(({ at }) => units.some((unit) => unit.at === at))?.at ?? "";
  if (served?.news) {
    byId("news-text").textContent = served.news;
    const show = () => byId("news").showModal();
    byId("undo").before(button("news", "Report", show));
    if (served.isNewsFresh) show();
  }
}

pad.data = await unpacked(byId("data").textContent);
pad.render = render;
const advised = choicesIn(pad.data.options.army).filter((choice) => choice.advised);
pad.plans = keptPlans() ?? [...pad.data.carried, ...advised.map(armyPlan)];
byId("inert").remove();
document.body.classList.add("ready");
layOutTable();
listen();
render();
showFirst(pad.data.units.map((unit) => unit.at));
await refresh();
