// The orders as plans and as text, with undo, and kept across a reload.

import { ALL, membersOf, pad, unitNamed } from "./pad.js";

const MOST_UNDOS = 200;
const past = [];
const future = [];

const storageKey = () => `pbem ${pad.data.header}`;

/** The plans that were kept for this form, if any. A browser may refuse a file its storage, but not its history. */
export function keptPlans() {
  try {
    const kept = localStorage.getItem(storageKey());
    if (kept) return JSON.parse(kept);
  } catch {}
  return history.state?.[storageKey()];
}

function keep() {
  try {
    localStorage.setItem(storageKey(), JSON.stringify(pad.plans));
  } catch {
    history.replaceState({ [storageKey()]: pad.plans }, "");
  }
}

/** Make these the orders, in a way that can be undone. */
export function setPlans(plans) {
  past.push({ plans: pad.plans, selected: pad.selected });
  past.splice(0, past.length - MOST_UNDOS);
  future.length = 0;
  pad.plans = plans;
  keep();
}

function travel(from, to) {
  if (!from.length) return;
  to.push({ plans: pad.plans, selected: pad.selected });
  Object.assign(pad, from.pop());
  keep();
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);
export const canUndo = () => past.length > 0;
export const canRedo = () => future.length > 0;

export const textPlan = (text) => ({ subjects: [], steps: [], text });

/** The plan that pointing has made for just these subjects. */
export function planOf(subjects) {
  const isTheirs = (plan) =>
    plan.subjects.length === subjects.length && subjects.every((name) => plan.subjects.includes(name));
  return pad.plans.find((plan) => plan.steps.length && !plan.steps[0].written && isTheirs(plan));
}

/** The plans, with these subjects taken out of them. */
export function plansWithout(subjects) {
  return pad.plans
    .map((plan) => ({ ...plan, subjects: plan.subjects.filter((name) => !subjects.includes(name)) }))
    .filter((plan) => plan.text || plan.subjects.length);
}

/** A plan's steps, cut into one run for each line that they go on. */
function runsOf(plan) {
  const runs = [];
  for (const step of plan.steps) {
    if (step.joint || !runs.length) runs.push([step]);
    else runs.at(-1).push(step);
  }
  return runs;
}

/** The words of a line's steps. Two wishes that begin alike, as "advance A" and "advance B", become one list. */
function spelled([first, ...rest]) {
  let text = first.words;
  rest.forEach((step, index) => {
    const [verb, ...others] = step.words.split(" ");
    const goesOn = step.joiner === " " && rest[index - 1]?.words.startsWith(`${verb} `);
    text += goesOn ? `, ${others.join(" ")}` : step.joiner + step.words;
  });
  return text;
}

/** A line's subjects in words. A formation leaves behind the units that were told to attack from where they stand. */
function addressed(subjects, [first]) {
  const isFormation = subjects[0] !== ALL && !unitNamed(subjects[0]) && !first.written;
  const standing = pad.plans.filter(({ steps }) => steps[0]?.kind === "attack" && !steps[0].path.length);
  const members = isFormation ? membersOf(subjects[0]).map((unit) => unit.name) : [];
  const left = members.filter((name) => standing.some((plan) => plan.subjects.includes(name)));
  return left.length ? `${subjects[0]} except ${left.join(", ")}` : subjects.join(", ");
}

/** The lines that these plans make. Each has its `text`, its `steps`, and the `plans` that it comes from. */
export function linesOf(plans) {
  const lines = [];
  for (const plan of plans) {
    if (plan.text) lines.push({ text: plan.text, subjects: [], steps: [], plans: [plan] });
    for (const run of runsOf(plan)) {
      const index = lines.findIndex(({ steps }) => run[0].joint && steps[0]?.joint && steps[0].words === run[0].words);
      const [shared] = index < 0 ? [{ subjects: [], steps: [run[0]], plans: [] }] : lines.splice(index, 1);
      const subjects = [...shared.subjects, ...plan.subjects];
      const steps = [...shared.steps, ...run.slice(1)];
      lines.push({
        text: `${addressed(subjects, steps)} ${spelled(steps)}`,
        subjects,
        steps,
        plans: [...shared.plans, plan],
      });
    }
  }
  const isForAll = (line) => line.subjects[0] === ALL;
  return [...lines.filter((line) => !isForAll(line)), ...lines.filter(isForAll)];
}

/** The plans without one of their lines, and without whatever was chosen after it. */
export function plansWithoutLine(line) {
  const shortened = (plan) => {
    const index = plan.steps.findIndex((step) => step.words === line.steps[0]?.words);
    return index > 0 ? [{ ...plan, steps: plan.steps.slice(0, index) }] : [];
  };
  return pad.plans.flatMap((plan) => (line.plans.includes(plan) ? shortened(plan) : [plan]));
}

/** The lines between the first and last of the block. A player who is awaited and gives no move passes. */
export function bodyLines() {
  const texts = linesOf(pad.plans).map((line) => line.text);
  const isMove = (text) => !text.startsWith("#") && !pad.data.asides.includes(text.split(/[ :]/)[0].toLowerCase());
  return pad.data.isAwaited && !texts.some(isMove) ? [...texts, "pass"] : texts;
}

export const blockText = () => [pad.data.header, ...bodyLines(), "end", ""].join("\n");

/** Where and how a plan leaves one of its units. Without an `at`, it does not move. */
export function endOf(plan, name) {
  if (plan.ends) return plan.ends[name];
  const steps = plan.steps.filter((step) => step.path.length || step.facing || step.formation);
  const last = (field) => steps.findLast((step) => step[field])?.[field];
  if (!steps.length) return undefined;
  const path = steps.flatMap((step) => step.path);
  return { at: path.at(-1), path, facing: steps.at(-1).facing, formation: last("formation"), wing: steps.at(-1).wing };
}
