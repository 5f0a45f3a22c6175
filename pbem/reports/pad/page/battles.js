// The battle boards, which take the map's place while one is looked at.

import { button, byId, el, faceOf, fill } from "./dom.js";
import { pad, unitNamed } from "./pad.js";
import { choose, ends, hasOrders, toggle } from "./pointing.js";

const isOwn = (counter) => counter.side === pad.data.side && unitNamed(counter.name);

export function showBoard(town) {
  pad.battle = town;
  pad.render();
}

/** A counter's face, which takes it in hand if it is the player's own. */
export function counterButton(counter, pane) {
  const title = `${counter.name}, ${counter.about}`;
  if (!isOwn(counter))
    return el("span", { class: "counter", role: "img", "aria-label": title, title }, faceOf(counter));
  return button(`${pane} ${counter.name}`, faceOf(counter), () => toggle(counter.name), {
    class: hasOrders(counter.name) ? "counter ordered" : "counter",
    "aria-label": title,
    "aria-pressed": String(pad.selected.includes(counter.name)),
  });
}

function board(battle) {
  const after = ends();
  const posted = battle.ranks.flatMap((rank) =>
    rank.cells.flatMap((cell) => cell.counters.map((each) => [each, cell])),
  );
  const cellAfter = ([counter, cell]) => {
    const at = isOwn(counter) ? after.get(counter.name)?.at : "";
    return at?.includes(":") ? at : cell.name;
  };
  const drawCell = (cell, rank) =>
    el(
      "div",
      { class: rank.cells.length > 1 ? "cell" : "cell wide" },
      rank.cells.length === 1 && el("small", {}, rank.label),
      posted.filter((each) => cellAfter(each) === cell.name).map(([counter]) => counterButton(counter, "board")),
      pad.offer.choices
        .filter((choice) => choice.at === cell.name)
        .map((choice) => button(`cell ${choice.words}`, choice.words, () => choose(choice), { class: choice.kind })),
    );
  const rows = battle.ranks.map((rank) => rank.cells.map((cell) => drawCell(cell, rank)));
  const names = battle.columns.map((name) => el("small", { class: "column" }, name));
  rows.splice(rows.length / 2, 0, names);
  return [el("h2", {}, battle.title), el("div", { class: "board" }, rows)];
}

export function drawBattles() {
  const { battles } = pad.data.table;
  const tab = (town, name) =>
    button(`board-tab ${town}`, name, () => showBoard(town), { "aria-pressed": String(pad.battle === town) });
  fill(byId("boards"), battles.length > 0 && [tab("", "Map"), battles.map(({ at }) => tab(at, `Battle of ${at}`))]);
  const battle = battles.find(({ at }) => at === pad.battle);
  document.body.classList.toggle("in-battle", Boolean(battle));
  fill(byId("battle"), battle && board(battle)).hidden = !battle;
}
