// The pane of troops: the army's roster, or the choices of whatever is in hand.

import { counterButton, showBoard } from "./battles.js";
import { button, byId, el, fill, groupedBy } from "./dom.js";
import { choicesIn } from "./options.js";
import { linesOf, planOf, plansWithout, textPlan } from "./orders.js";
import { ALL, ANYWHERE, membersOf, ownCounter, pad, unitNamed } from "./pad.js";
import { change, choose, hasOrders, isMode, isTurn, select, stepOf } from "./pointing.js";
import { lineNotes } from "./sheet.js";
import { standingOrders } from "./standing.js";
import { reveal, revealSome } from "./viewport.js";

/** A group with more choices than this is left to the map. */
const MOST_BUTTONS = 12;
const ARROWS = "↑↗↗→↘↘↓↙↙←↖↖";

const row = (name, ...parts) => el("div", { class: "row" }, name && el("span", { class: "name" }, name), parts);

/** Take a unit or formation in hand, and show it: on its battle board or the map, or else where it can come on. */
async function take(name) {
  const [{ at }] = membersOf(name);
  const taken = select([name]);
  pad.cursor = at;
  showBoard(pad.data.table.battles.some((battle) => battle.at === at) ? at : "");
  reveal(at);
  await taken;
  if (!at) revealSome(pad.offer.choices.map((choice) => choice.at).filter((place) => place in pad.data.table.spots));
}

/** Take the next unit that has no orders. */
export function takeNext() {
  const { units } = pad.data;
  const after = units.findIndex((unit) => unit.name === pad.selected.at(-1)) + 1;
  const inTurn = [...units.slice(after), ...units.slice(0, after)];
  const unit = inTurn.find((each) => !hasOrders(each.name)) ?? inTurn[0];
  if (unit) take(unit.name);
}

function roster() {
  const { units, table, options } = pad.data;
  const hasFormations = options.formations > 0;
  const headOf = (unit) => (table.hasTowns ? unit.at || `${unit.groups.at(-1)}, to place` : (unit.groups[0] ?? ""));
  const chip = ({ name }) => button(`unit ${name}`, name, () => take(name), { class: hasOrders(name) && "ordered" });
  const heading = (name) => button(`formation ${name}`, name, () => take(name), { class: "formation" });
  return [...groupedBy(units, headOf)].map(([name, members]) =>
    hasFormations && name ? row("", heading(name), members.map(chip)) : row(name, members.map(chip)),
  );
}

/** A switch for a line that is either in the orders or not. */
function lineSwitch(label, text, plan, title) {
  const line = linesOf(pad.plans).find((each) => each.text === text);
  const flip = () => change(line ? pad.plans.filter((each) => !line.plans.includes(each)) : [...pad.plans, plan]);
  return button(text, label, flip, { "aria-pressed": String(Boolean(line)), title });
}

export const armyPlan = (choice) => ({ subjects: [ALL], steps: [stepOf(choice)] });

function armyPane() {
  const { isAwaited, isOver, draft, options, pauses } = pad.data;
  if (isOver) return el("h2", {}, "The game is over.");
  const forAll = choicesIn(options.army).map((choice) =>
    lineSwitch(choice.label, `${ALL} ${choice.words}`, armyPlan(choice), choice.notes[0]),
  );
  const pausing = pauses.map((phase) => lineSwitch(phase, `pause before ${phase}`, textPlan(`pause before ${phase}`)));
  return [
    el("h2", {}, isAwaited ? "Point at one of your units" : "It is not your move, but you can give standing orders"),
    isAwaited &&
      row(
        "",
        button("next", "Next unit", takeNext, { class: "main", title: "N" }),
        button("draft", "Start from the computer's draft", () => change(draft)),
      ),
    roster(),
    forAll.length > 0 && row("All", forAll),
    standingOrders([ALL]),
    pausing.length > 0 && el("details", {}, el("summary", {}, "Pause before a phase"), row("", pausing)),
  ];
}

/** The counters that stand with the first unit in hand, and the formations that it belongs to. */
function companions() {
  const first = unitNamed(pad.selected[0]);
  if (!first) return row("", `${membersOf(pad.selected[0]).length} units`);
  const isBeside = (unit) => unit.at === first.at && (first.at || unit.groups.at(-1) === first.groups.at(-1));
  const names = pad.data.units.filter(isBeside).map((unit) => unit.name);
  const counters = pad.battle === first.at && pad.battle ? [] : names.map(ownCounter).filter(Boolean);
  const idle = names.filter((name) => !hasOrders(name) || pad.selected.includes(name));
  const formations = pad.data.options.formations ? first.groups : [];
  return el(
    "div",
    { class: "row stack" },
    counters.map((counter) => counterButton(counter, "stack")),
    idle.length > 1 && button("all-here", `All ${idle.length} here`, () => select(idle)),
    formations.map((name) => button(`formation ${name}`, name, () => select([name]), { class: "formation" })),
  );
}

function choiceButton(choice) {
  const name = isTurn(choice) ? `${ARROWS[choice.facing % 12]} ${choice.label}` : choice.label || choice.at;
  const asides = [choice.cost && `${choice.cost} ${pad.offer.points}`, ...choice.marks.map((mark) => mark.sign)];
  const aside = asides.filter(Boolean).join(" ");
  return button(`choice ${choice.words}`, [name, aside && el("small", {}, aside)], () => choose(choice), {
    class: choice.kind,
    title: [choice.words, ...choice.notes].join("\n"),
  });
}

function modeButton(name) {
  const pick = () => {
    pad.mode = name;
    pad.render();
  };
  return button(`mode ${name}`, name, pick, { "aria-pressed": String(pad.mode === name) });
}

function modeDetail(choices) {
  if (choices[0].at === ANYWHERE) return el("p", { class: "note" }, `Point at any place. ${choices[0].notes[0]}`);
  const marks = new Set(choices.flatMap((choice) => choice.marks.map((mark) => `${mark.sign} ${mark.meaning}`)));
  const key = [choices.length > MOST_BUTTONS && "Point at a yellow place", ...marks].filter(Boolean).join("; ");
  return [choices.length <= MOST_BUTTONS && row("", choices.map(choiceButton)), key && el("p", { class: "note" }, key)];
}

function choiceRows() {
  const groups = [...groupedBy(pad.offer.choices, (choice) => choice.group)];
  const isOnBoard = (choices) => choices.some((choice) => choice.at.includes(":"));
  const modes = groups.filter(([, choices]) => isMode(choices) && !isOnBoard(choices));
  const others = groups.filter((group) => !modes.includes(group));
  const listOf = ([name, choices]) =>
    row(name === "Other" || choices[0].label === name ? "" : name, choices.map(choiceButton));
  const isAttack = ([, choices]) => choices[0].kind === "attack" || isOnBoard(choices);
  const current = modes.find(([name]) => name === pad.mode);
  return [
    el("div", { class: "rows" }, others.filter(isAttack).map(listOf)),
    modes.length > (current ? 1 : 0) &&
      el(
        "div",
        { class: "row modes" },
        modes.map(([name]) => modeButton(name)),
      ),
    current && modeDetail(current[1]),
    el("div", { class: "rows" }, others.filter((group) => !isAttack(group)).map(listOf)),
  ];
}

function subjectPane() {
  const lines = linesOf(pad.plans);
  const own = lines.filter((line) => line.subjects.some((name) => pad.selected.includes(name)));
  const clear = () => change(plansWithout(pad.selected));
  return [
    el(
      "div",
      { class: "heading" },
      el("h2", {}, pad.offer.title),
      own.length > 0 && button("clear", "Clear", clear),
      button("done", "Done", () => select([]), { title: "Esc" }),
      button("next", "Next", takeNext, { class: "main", title: "N" }),
    ),
    own.map((line) => el("div", { class: "own" }, el("code", {}, line.text), lineNotes(line, lines.indexOf(line)))),
    !planOf(pad.selected) && companions(),
    choiceRows(),
    !planOf(pad.selected) && pad.offer.remarks.map((remark) => el("p", { class: "note" }, remark)),
    standingOrders(pad.selected),
  ];
}

export function drawPanel() {
  const trouble = pad.trouble && el("p", { class: "fault", role: "alert" }, pad.trouble);
  fill(byId("unit"), trouble, pad.selected.length ? subjectPane() : armyPane());
}
