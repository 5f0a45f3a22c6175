// Setting standing orders, for the subjects in hand or for all.

import { showBoard } from "./battles.js";
import { el } from "./dom.js";
import { ANYWHERE, pad } from "./pad.js";
import { setStanding, standingLine } from "./pointing.js";

let isOpen = false;

function topicRow(topic, subjects) {
  const start = standingLine(subjects, topic.name);
  const given = pad.plans.find((plan) => plan.text?.startsWith(start))?.text.slice(start.length) ?? "";
  const inForce = pad.data.standing.find((each) => each.topic === topic.name && each.subject === subjects[0]);
  const pick = ({ target: { value } }) => {
    if (!value.includes(ANYWHERE)) return setStanding(start, value);
    pad.wanted = { start, value };
    return showBoard("");
  };
  const option = (value, name) => el("option", { value, selected: value === given && "" }, name);
  const values = [...new Set([...topic.values, given, inForce ? "default" : ""])].filter(Boolean);
  const menu = el(
    "select",
    { change: pick, "data-key": `standing ${topic.name}` },
    option("", inForce ? `as now: ${inForce.value}` : "no order"),
    values.map((value) => option(value, value.replace(ANYWHERE, "… (point at it)"))),
  );
  return [
    topic.values.length ? el("label", {}, el("b", {}, topic.name), menu) : el("code", {}, `standing … ${topic.usage}`),
    el("p", { class: "note" }, `${topic.meaning} By default: ${topic.default}.`),
  ];
}

export function standingOrders(subjects) {
  const toggle = ({ target }) => {
    isOpen = target.open;
  };
  return el(
    "details",
    { class: "standing", open: isOpen && "", toggle },
    el("summary", { "data-key": "standing" }, `Standing orders for ${subjects.join(", ")}`),
    pad.data.topics.map((topic) => topicRow(topic, subjects)),
  );
}
