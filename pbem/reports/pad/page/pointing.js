// What pointing does: taking units in hand, and making their choices.

import { byId, groupedBy } from "./dom.js";
import { ask } from "./judge.js";
import { withPlace, writtenOffer } from "./options.js";
import { bodyLines, endOf, linesOf, planOf, plansWithout, setPlans, textPlan } from "./orders.js";
import { ANYWHERE, membersOf, ownCounter, pad, unitNamed } from "./pad.js";

const NO_OFFER = { title: "", remarks: [], points: "", choices: [] };
let latest = 0;

/** What each selected subject may be told next: by the judge if he is at hand, and else by what he wrote. */
async function offers() {
  const plan = planOf(pad.selected);
  const chosen = plan?.steps.map((step) => step.key) ?? [];
  if (!(pad.data.served && pad.data.isAwaited && pad.selected.every(unitNamed))) {
    return pad.selected.map((subject) => writtenOffer(subject, chosen));
  }
  const earlier = plan ? pad.plans.slice(0, pad.plans.indexOf(plan)) : pad.plans;
  const lines = linesOf(earlier).map((line) => line.text);
  return (await ask("choices", { lines, units: pad.selected, chosen })) ?? [NO_OFFER];
}

/** Several units have the choices that each of them has. */
function inCommon([first, ...others]) {
  const theirs = others.map((offer) => new Set(offer.choices.map((choice) => choice.words)));
  const hasCompany = (choice) => choice.company.every((name) => pad.selected.includes(name));
  const shared = first.choices.filter((choice) => theirs.every((words) => words.has(choice.words)));
  const lacking = shared.some((choice) => !hasCompany(choice)) ? ["For more choices, take all that are here."] : [];
  const own = others.length ? { title: pad.selected.join(", "), remarks: [] } : first;
  return { ...first, title: own.title, remarks: [...lacking, ...own.remarks], choices: shared.filter(hasCompany) };
}

/** Whether a choice is told from the others of its group only by its facing. */
export const isTurn = (choice) => choice.label === String(choice.facing);

/** Whether a group's choices are picked on the map, which can show only one such group at a time. */
export const isMode = (choices) =>
  choices.every((choice) => choice.kind !== "attack") && choices.some((choice) => choice.at || isTurn(choice));

function firstMode() {
  const modes = [...groupedBy(pad.offer.choices, (choice) => choice.group)].filter(([, group]) => isMode(group));
  const isUnit = pad.selected.every(unitNamed);
  const suits = ([name, [first]]) => name === "Face" || (first.kind === "move" && !(isUnit && first.at === ANYWHERE));
  return modes.find(suits)?.[0] ?? "";
}

/** Bring the choices, and for a served pad the verdict, up to date with the orders and the selection. */
export async function refresh(haveOrdersChanged = true) {
  const turn = ++latest;
  const isChecked = pad.data.served && !pad.data.isOver && (haveOrdersChanged || !pad.verdict);
  document.body.setAttribute("aria-busy", "true");
  pad.offer = { ...pad.offer, choices: [] };
  pad.wanted = null;
  if (isChecked) pad.verdict = null;
  const offer = pad.selected.length ? inCommon(await offers()) : NO_OFFER;
  if (turn !== latest) return;
  pad.offer = offer;
  pad.mode = firstMode();
  pad.render();
  if (isChecked) {
    const verdict = await ask("check", { lines: bodyLines() });
    if (turn !== latest) return;
    pad.verdict = verdict;
    pad.render();
  }
  document.body.setAttribute("aria-busy", "false");
}

export function select(names) {
  pad.selected = names;
  document.body.dataset.pane = "unit";
  byId("unit").scrollTop = 0;
  return refresh(false);
}

/** Add a unit to those in hand, or take it out. Once they have an order, it begins a new selection. */
export function toggle(name) {
  if (planOf(pad.selected) || !pad.selected.every(unitNamed)) return select([name]);
  const others = pad.selected.filter((each) => each !== name);
  return select(others.length < pad.selected.length ? others : [...others, name]);
}

export function change(plans) {
  setPlans(plans);
  return refresh();
}

/** A choice as a plan keeps it. One that may be aimed anywhere is aimed at `place`. */
export function stepOf(choice, place) {
  const aim = choice.at === ANYWHERE && { words: withPlace(choice.words, place), at: place, isUntried: true };
  return { ...choice, key: choice.words, ...aim };
}

export function choose(choice, place) {
  // A second tap may come before the judge has answered the first.
  if (!pad.offer.choices.includes(choice)) return;
  const plan = planOf(pad.selected);
  const step = stepOf(choice, place);
  if (plan) return change(pad.plans.map((each) => (each === plan ? { ...plan, steps: [...plan.steps, step] } : each)));
  return change([...plansWithout(pad.selected), { subjects: pad.selected, steps: [step] }]);
}

/** The start of a standing order's line, for the subjects in hand. */
export const standingLine = (subjects, topic) => `standing ${subjects.join(", ")} ${topic} `;

/** Give a standing order in place of any on the same topic that these orders have. With no value, only take it out. */
export function setStanding(start, value) {
  const others = pad.plans.filter((plan) => !plan.text?.startsWith(start));
  return change(value ? [...others, textPlan(start + value)] : others);
}

export const hasOrders = (name) =>
  pad.plans.some((plan) => plan.subjects.some((subject) => membersOf(subject).some((unit) => unit.name === name)));

/** By unit, where and how the orders leave it: as the judge says, or else as the choices did. */
export function ends() {
  const found = new Map();
  for (const plan of pad.plans) {
    for (const { name } of plan.subjects.flatMap(membersOf)) {
      const end = (plan.ends || plan.subjects.includes(name)) && endOf(plan, name);
      const path = plan.subjects.length > 1 && !plan.ends ? undefined : end?.path;
      if (end) found.set(name, { ...end, at: end.at ?? unitNamed(name).at, path });
    }
  }
  for (const [name, end] of Object.entries(pad.verdict?.ends ?? {})) {
    const pointed = found.get(name);
    found.set(name, !end.path.length && pointed?.at === end.at ? { ...end, path: pointed.path } : end);
  }
  return found;
}

/** The choices that pointing at a place could mean. */
export function choicesAt(place) {
  const { choices } = pad.offer;
  const isLive = (choice) => choice.group === pad.mode || choice.kind === "attack";
  return choices.filter((choice) => isLive(choice) && (choice.at === place || choice.at === ANYWHERE));
}

function unitsAt(place) {
  const after = ends();
  const isThere = (unit) => unit.at === place || ownCounter(unit.name)?.second === place;
  const arriving = pad.data.units.filter((unit) => after.get(unit.name)?.at === place && !isThere(unit));
  return [...arriving, ...pad.data.units.filter(isThere)].map((unit) => unit.name);
}

/** Each thing that pointing at a place could mean, with a `label`, `notes` and a function to `act`. */
export function meaningsOf(place) {
  if (pad.wanted) {
    const { start, value } = pad.wanted;
    return [{ label: start + value, notes: [], act: () => setStanding(start, withPlace(value, place)) }];
  }
  const meaning = (choice) => ({
    label: stepOf(choice, place).words,
    notes: choice.notes,
    act: () => choose(choice, place),
    isUntried: choice.at === ANYWHERE && choice.group !== pad.mode,
  });
  const taking = (name) => ({ label: `Take ${name} in hand`, notes: [], act: () => select([name]) });
  const [aimed, own] = [choicesAt(place), unitsAt(place)];
  const idle = own.filter((name) => !(hasOrders(name) || pad.selected.includes(name)));
  if (aimed.length) {
    const isMeant = aimed.some((choice) => choice.kind !== "move" || choice.at === ANYWHERE);
    return [...aimed.map(meaning), ...(isMeant ? [] : idle.slice(0, 1).map(taking))];
  }
  if (own.length) {
    const held = own.indexOf(pad.selected.at(-1));
    return [taking(held < 0 ? (idle[0] ?? own[0]) : own[(held + 1) % own.length])];
  }
  return pad.offer.choices.filter((choice) => choice.at === ANYWHERE).map(meaning);
}
