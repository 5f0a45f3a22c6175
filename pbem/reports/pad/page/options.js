// The choices that the judge wrote into the page. The page knows no rule: it only walks these trees.

import { ALL, ANYWHERE, pad, unitNamed } from "./pad.js";

export async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

export const withPlace = (words, place) =>
  words
    .split(" ")
    .map((word) => (word === ANYWHERE ? place : word))
    .join(" ");

export function choicesIn(node) {
  const { places, fields, shapes, nodes } = pad.data.options;
  const [shapeNumbers, ways, sequels] = nodes[node];
  return shapeNumbers.map((shape, index) => {
    const choice = Object.fromEntries(fields.map((field, column) => [field, shapes[shape][column]]));
    let number = 0;
    const path = ways[index].map((difference) => {
      number += difference;
      return places[number];
    });
    const at = path.pop() ?? "";
    return { ...choice, words: at ? withPlace(choice.words, at) : choice.words, at, path, sequel: sequels[index] };
  });
}

/** What a unit, a formation or all may be told after the choices with these words. */
export function writtenOffer(subject, chosen) {
  const { units, army, formations } = pad.data.options;
  const whole = { title: subject, remarks: [], points: "", node: subject === ALL ? army : formations };
  const root = unitNamed(subject) ? (units[subject] ?? { ...whole, node: 0 }) : whole;
  let choices = choicesIn(root.node);
  for (const words of chosen) choices = choicesIn(choices.find((choice) => choice.words === words)?.sequel ?? 0);
  return { ...root, choices };
}
