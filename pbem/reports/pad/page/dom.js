// Making elements. Text always goes in as text.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** An element with these attributes and children. Whatever is false or empty is left out. */
export function el(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** A button. Its `key` lets it keep the keyboard's focus when its pane is drawn again. */
export function button(key, label, click, attributes = {}) {
  return el("button", { type: "button", "data-key": key, click, ...attributes }, label);
}

/** Put one of the judge's own drawings, whose text he has escaped, into an SVG element. */
export function showDrawing(element, drawing) {
  element.setAttribute("viewBox", `0 0 ${drawing.width} ${drawing.height}`);
  element.innerHTML = drawing.svg;
  return element;
}

export function faceOf(counter, attributes = { class: "face" }) {
  return showDrawing(svg("svg", { ...attributes, "aria-hidden": "true" }), {
    width: 68,
    height: 42,
    svg: counter.face,
  });
}

export function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return groups;
}
