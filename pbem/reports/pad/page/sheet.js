// The pane of orders: the text as it grows, what is known of each line, and the ways to send it.

import { button, byId, el, fill } from "./dom.js";
import { ask } from "./judge.js";
import { blockText, bodyLines, linesOf, plansWithoutLine, textPlan } from "./orders.js";
import { pad, unitNamed } from "./pad.js";
import { change, select } from "./pointing.js";

/** Some systems cut a longer link short. */
const LONGEST_LINK = 2000;
let outcome = { text: "", block: "" };

const note = (text) => el("p", { class: "note" }, text);
const fault = (text) => el("p", { class: "fault" }, text);

/** What can be said of a line without the judge: what its choices said, and whether another ends in the same hex. */
function ownNotes(line) {
  const endOfLine = (each) => each.steps.findLast((step) => step.path?.length)?.path.at(-1);
  const end = !pad.data.table.hasTowns && endOfLine(line);
  const rivals = linesOf(pad.plans).filter((other) => end && other.text !== line.text && endOfLine(other) === end);
  const isShared = line.plans.length > 1 || (line.subjects.length > 1 && !line.steps[0].written);
  const told = line.steps.flatMap((step) => [
    ...(step.marks ?? []).map((mark) => `${step.at}: ${mark.meaning}.`),
    ...(isShared && step.kind === "attack" ? [] : step.notes),
  ]);
  const sharing = rivals.map((other) => `${other.subjects.join(", ")} also ends at ${end}. Is there room for both?`);
  return [told.map(note), sharing.map((text) => el("p", { class: "warning" }, text))];
}

export function lineNotes(line, index) {
  if (!pad.verdict) return pad.data.served ? [] : ownNotes(line);
  const entries = pad.verdict.entries.filter((entry) => entry.line === index + 1);
  return entries.map((entry) => [entry.faults.map(fault), entry.notes.map(note)]);
}

function raised(line) {
  const index = pad.plans.indexOf(line.plans[0]);
  return pad.plans.toSpliced(index - 1, 2, pad.plans[index], pad.plans[index - 1]);
}

function lineRow(line, index) {
  const canRise = index > 0 && line.plans.length === 1 && line.subjects.every(unitNamed);
  const take = () => line.subjects.length && select(line.plans[0].subjects);
  const tool = (sign, name, plans) =>
    button(`${name} ${line.text}`, sign, () => change(plans(line)), {
      "aria-label": `${name}: ${line.text}`,
      title: name,
    });
  return el(
    "li",
    {},
    el(
      "div",
      {},
      el("code", { click: take }, line.text),
      el("div", { class: "folded", tabindex: -1 }, lineNotes(line, index)),
    ),
    canRise && pad.plans[0] !== line.plans[0] && tool("↑", "Run earlier", raised),
    tool("×", "Remove", plansWithoutLine),
  );
}

/** The orders with the judge's lines added, and without those that he says they replace. */
function completed(completion) {
  const replaced = completion.filter((text) => text.startsWith("#")).map((text) => text.replace(/^[^:]*: /, ""));
  const isReplaced = (line) => replaced.some((start) => line.text.startsWith(start));
  const before = pad.plans;
  for (let line = linesOf(pad.plans).find(isReplaced); line; line = linesOf(pad.plans).find(isReplaced)) {
    pad.plans = plansWithoutLine(line);
  }
  const after = [...pad.plans, ...completion.filter((text) => !text.startsWith("#")).map(textPlan)];
  pad.plans = before;
  return after;
}

function verdictRows() {
  const { missing = [], completion = [], remarks = [] } = pad.verdict ?? {};
  const complete = () => change(completed(completion));
  return [
    missing.map(fault),
    completion.length > 0 && [el("pre", {}, completion.join("\n")), button("complete", "Add these lines", complete)],
    remarks.map(note),
  ];
}

function tell(text) {
  outcome = { text, block: blockText() };
  pad.render();
}

async function copy() {
  try {
    await navigator.clipboard.writeText(blockText());
    tell("Copied. Paste it into a reply to your report.");
  } catch {
    const area = el("textarea", {}, blockText());
    document.body.append(area);
    area.select();
    const isCopied = document.execCommand("copy");
    area.remove();
    tell(isCopied ? "Copied. Paste it into a reply to your report." : "This browser will not copy. Save the file.");
  }
}

/** Have the judge do something that may make a step. If it does, the page for the new step is loaded. */
async function act(what, question) {
  document.body.setAttribute("aria-busy", "true");
  tell("The judge is at work…");
  const answer = await ask(what, question);
  if (answer?.hasMoved) return location.reload();
  Object.assign(pad.data.served, answer?.served);
  tell(answer?.said ?? "");
  document.body.setAttribute("aria-busy", "false");
}

function judgeButtons() {
  const { canSubmit, standIns = [] } = pad.data.served ?? {};
  const isSound = pad.verdict?.sound && bodyLines().length > 0;
  const submit = () => act("submit", { lines: bodyLines() });
  return [
    canSubmit && button("submit", "Submit", submit, { class: "main", disabled: !isSound && "" }),
    standIns.length > 0 &&
      button("stand-in", `Let the computer play ${standIns.join(", ")}`, () => act("stand-in", {}), { class: "main" }),
  ];
}

function sendingRows() {
  const text = blockText();
  const link = pad.data.mailto + encodeURIComponent(text.replaceAll("\n", "\r\n"));
  const file = { href: `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`, download: pad.data.fileName };
  const tooLong = () => tell("These orders are too long for a mail link. Copy them, and paste them into a reply.");
  const judged =
    pad.verdict && (pad.verdict.sound ? "The judge finds these orders sound." : "These orders have errors.");
  const caveat = "Each unit's options are those of the start of your turn. The receipt has the last word.";
  const status = (outcome.block === text && outcome.text) || (pad.data.served ? (judged ?? "Checking…") : caveat);
  return [
    el(
      "div",
      { class: "row" },
      judgeButtons(),
      button("copy", "Copy", copy, { class: !pad.data.served?.canSubmit && "main" }),
      pad.data.mailto &&
        (link.length > LONGEST_LINK
          ? button("mail", "Mail", tooLong)
          : el("a", { href: link, "data-key": "mail" }, "Mail")),
      el("a", { ...file, "data-key": "save" }, "Save file"),
    ),
    el(
      "p",
      { class: pad.trouble || pad.verdict?.sound === false ? "fault" : "note", role: "status" },
      pad.trouble || status,
    ),
  ];
}

export function drawSheet() {
  const lines = linesOf(pad.plans);
  const fixed = (text) => el("li", { class: "fixed" }, el("code", {}, text));
  const passing = bodyLines().slice(lines.length).map(fixed);
  const list = el("ol", {}, fixed(pad.data.header), lines.map(lineRow), passing, fixed("end"));
  fill(byId("lines"), list, verdictRows());
  fill(byId("sending"), sendingRows());
  byId("orders").hidden = pad.data.isOver;
  const hasErrors = pad.verdict?.sound === false;
  byId("tab-orders").textContent = `Orders (${lines.length})${hasErrors ? ": errors" : ""}`;
  byId("tab-orders").classList.toggle("faulty", hasErrors);
}

export function addTyped(event) {
  event.preventDefault();
  const text = byId("typed").value.trim();
  byId("typed").value = "";
  if (text) change([...pad.plans, textPlan(text)]);
}
