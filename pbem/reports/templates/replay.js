// The replay. It holds no rules: replay.py has worked out every move, and this only shows one at a time.
// Shapes are markup that the judge has escaped. All other words are put in as text.
const part = (id) => document.getElementById(id);
const game = JSON.parse(part("game").textContent);
const board = part("board");
const [MOVE, RETREAT, FIRE, ATTACK] = [0, 1, 2, 3];
const [HEADING, LINES, ARROWS, PLACES, CHANGES] = [0, 1, 2, 3, 4];
const CLOSE = 0.9; // the zoom at which counters are read with ease
const FARTHEST_FOLLOWED = 0.5;
const PACE = 1100; // milliseconds a move

let at = { step: 0, move: 0 };
let zoom = CLOSE;
let stacks = new Map();
let logged = null;
let backdrop = "";
let timer = null;

const story = () => game.stories[part("reader").selectedIndex];
const lastMove = (step) => story()[step].moves.length - 1;
const within = (value, low, high) => Math.min(Math.max(value, low), high);
const centre = (place) => game.places[place].slice(1);
const markup = (shapes) => shapes.map((shape) => game.shapes[shape]).join("");

// The map

function stacksNow() {
  const found = new Map();
  story()
    .slice(0, at.step + 1)
    .forEach((step, index) => {
      for (const move of index < at.step ? step.moves : step.moves.slice(0, at.move + 1)) {
        const changes = move[CHANGES];
        for (let n = 0; n < changes.length; n += 2) found.set(changes[n], changes[n + 1]);
      }
    });
  return new Map([...found].filter(([, stack]) => stack >= 0));
}

function towards([x, y], [toX, toY], ahead, aside = 0) {
  const length = Math.hypot(toX - x, toY - y) || 1;
  const [dx, dy] = [(toX - x) / length, (toY - y) / length];
  return [x + dx * ahead - dy * aside, y + dy * ahead + dx * aside];
}

function arrow([deed, side, ...places], width) {
  const spots = places.map(centre);
  const [before, goal] = spots.slice(-2);
  const isBlow = deed === FIRE || deed === ATTACK;
  const tip = towards(goal, before, isBlow ? 20 : 30);
  const shaft = [isBlow ? towards(spots[0], spots[1], 22) : spots[0], ...spots.slice(1, -1), tip];
  const head = [towards(tip, before, 11, 7), tip, towards(tip, before, 11, -7)];
  const colour = isBlow ? game.colours.at(-1) : game.colours[side];
  const dashes = { [RETREAT]: "7 9", [FIRE]: "2 7" }[deed] ?? "none";
  const stroke = `stroke="${colour}" stroke-width="${deed === ATTACK ? width + 2 : width}"`;
  return `<polyline points="${shaft}" ${stroke} stroke-dasharray="${dashes}"/><polyline points="${head}" ${stroke}/>`;
}

function drawBackdrop(layers) {
  if (backdrop === layers.slice(0, -1).join()) return;
  backdrop = layers.slice(0, -1).join();
  part("ground").innerHTML = layers
    .slice(0, -1)
    .map((layer) => game.backdrops[layer])
    .join("");
}

function drawMap(step, moves) {
  drawBackdrop(step.backdrop);
  part("names").innerHTML = game.backdrops[step.backdrop.at(-1)];
  stacks = stacksNow();
  ["bases", "counters", "facings"].forEach((id, layer) => {
    const placed = ([place, stack]) =>
      `<g data-place="${place}" transform="translate(${centre(place)})">${markup(game.stacks[stack][layer])}</g>`;
    part(id).innerHTML = [...stacks].map(placed).join("");
  });
  const arrows = [...new Set(moves.flatMap((move) => move[ARROWS]))].map((number) => game.arrows[number]);
  const drawn = (deeds) => arrows.filter(([deed]) => deeds.includes(deed)).map((a) => arrow(a, moves[1] ? 2.5 : 4));
  part("paths").innerHTML = drawn([MOVE, RETREAT]).join("");
  part("blows").innerHTML = drawn([FIRE, ATTACK]).join("");
  const ring = ([x, y]) => `<circle cx="${x}" cy="${y}" r="42"/>`;
  part("spots").innerHTML = step.moves[at.move][PLACES].map(centre).map(ring).join("");
}

// Looking at it

function middle() {
  const inset = Math.max(board.clientWidth - game.size[0] * zoom, 0) / 2;
  return [(board.scrollLeft + board.clientWidth / 2 - inset) / zoom, (board.scrollTop + board.clientHeight / 2) / zoom];
}

const fitting = (width, height) => Math.min(board.clientWidth / width, board.clientHeight / height);

function look([x, y], wanted) {
  const next = within(wanted, Math.min(fitting(...game.size), CLOSE), 2.5);
  const glides = next === zoom && logged && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  zoom = next;
  part("map").style.width = `${game.size[0] * zoom}px`;
  const [left, top] = [x * zoom - board.clientWidth / 2, y * zoom - board.clientHeight / 2];
  board.scrollTo({ left, top, behavior: glides ? "smooth" : "instant" });
}

function isInSight([x, y]) {
  const [middleX, middleY] = middle();
  const room = (extent) => extent / zoom / 2 - 70;
  return Math.abs(x - middleX) < room(board.clientWidth) && Math.abs(y - middleY) < room(board.clientHeight);
}

/** Bring these places into sight: the last of them, if they lie too far apart for all to be read. */
function follow(places) {
  const spots = places.map(centre);
  if (!spots.length || (logged && zoom >= CLOSE && spots.every(isInSight))) return;
  const [xs, ys] = [spots.map(([x]) => x), spots.map(([, y]) => y)];
  const [west, east, north, south] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const fit = fitting(east - west + 150, south - north + 170);
  if (fit < FARTHEST_FOLLOWED) look(spots.at(-1), Math.max(zoom, FARTHEST_FOLLOWED));
  else look([(west + east) / 2, (north + south) / 2], Math.min(fit, Math.max(zoom, CLOSE)));
}

/** Where a whole step is best seen: its fighting, or else its moves, or else the troops. The last is the most central. */
function heartOf(moves) {
  const arrows = moves.flatMap((move) => move[ARROWS]).map((number) => game.arrows[number]);
  const blows = arrows.filter(([deed]) => deed >= FIRE);
  const ends = (blows.length ? blows : arrows).map((each) => each.at(-1));
  const places = ends.length ? ends : [...stacks.keys()];
  const apart = (a, b) => Math.hypot(centre(a)[0] - centre(b)[0], centre(a)[1] - centre(b)[1]);
  const remoteness = new Map(places.map((a) => [a, places.reduce((sum, b) => sum + apart(a, b), 0)]));
  return places.sort((a, b) => remoteness.get(b) - remoteness.get(a));
}

// The log

function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function line(number) {
  const [isConsequence, ...words] = game.lines[number];
  const [quoted, text, ...details] = words.map((each) => game.words[each]);
  const made = element("div", isConsequence ? "consequence" : "", text);
  made.append(...details.map((detail) => element("div", "detail", detail)));
  if (quoted) made.append(element("div", "quoted", quoted));
  return made;
}

function writeLog(step) {
  const parts = step.moves.flatMap((move, index) => {
    const link = Object.assign(element("a", "move", ""), { href: `#${step.number}.${index + 1}` });
    link.append(...move[LINES].map(line));
    const heading = game.words[move[HEADING]];
    const isNew = heading && move[HEADING] !== step.moves[index - 1]?.[HEADING];
    return isNew ? [element("h2", "", heading), link] : [link];
  });
  part("log").replaceChildren(...parts);
  const [width, height, shapes] = step.battles ?? [1, 0, []];
  part("battles").setAttribute("viewBox", `0 0 ${width} ${height}`);
  part("battles").style.display = height ? "" : "none";
  part("battles").innerHTML = markup(shapes);
}

function markLine() {
  const links = part("log").querySelectorAll(".move");
  for (const link of links) link.removeAttribute("aria-current");
  const [link, pane] = [links[at.move], part("story")];
  link.setAttribute("aria-current", "step");
  const [top, foot] = [link.offsetTop - 32, link.offsetTop + link.offsetHeight + 8];
  pane.scrollTop = Math.min(Math.max(pane.scrollTop, foot - pane.clientHeight), top);
}

// Going through it

function show(wantedStep, wantedMove = Infinity) {
  const index = within(wantedStep, 0, story().length - 1);
  at = { step: index, move: within(wantedMove, 0, lastMove(index)) };
  const step = story()[index];
  const isEnd = at.move === lastMove(index);
  drawMap(step, isEnd ? step.moves : [step.moves[at.move]]);
  if (part("follow").checked) follow(isEnd ? heartOf(step.moves) : step.moves[at.move][PLACES]);
  if (logged !== step) writeLog(step);
  logged = step;
  markLine();
  part("stack").hidden = true;
  part("step").value = index;
  const move = isEnd ? "" : `, move ${at.move + 1} of ${lastMove(index)}`;
  part("count").textContent = `Step ${step.number} of ${story().at(-1).number}${move}`;
  part("back").disabled = index === 0;
  part("earlier").disabled = index === 0 && at.move === 0;
  part("next").disabled = part("later").disabled = isEnd && index === story().length - 1;
  history.replaceState(null, "", isEnd ? `#${step.number}` : `#${step.number}.${at.move + 1}`);
}

function earlier() {
  if (at.move > 0) show(at.step, at.move - 1);
  else if (at.step > 0) show(at.step - 1);
}

function later() {
  if (at.move < lastMove(at.step)) show(at.step, at.move + 1);
  else if (at.step < story().length - 1) show(at.step + 1, 0);
  else play(false);
}

function play(wanted) {
  clearInterval(timer);
  timer = wanted ? setInterval(later, PACE) : null;
  part("play").textContent = wanted ? "Pause" : "Play";
  if (wanted) later();
}

function showLinked() {
  const [number, move] = location.hash.slice(1).split(".").map(Number);
  const index = story().findIndex((step) => step.number >= (number || 0));
  show(index < 0 ? story().length : index, move ? Math.floor(move) - 1 : Infinity);
}

const actions = {
  back: () => show(at.step - 1),
  earlier,
  later,
  next: () => show(at.move < lastMove(at.step) ? at.step : at.step + 1),
  first: () => show(0),
  last: () => show(story().length),
};

function byHand(action) {
  play(false);
  action();
}

for (const id of ["back", "earlier", "later", "next"]) part(id).onclick = () => byHand(actions[id]);
part("play").onclick = () => play(!timer);
part("step").oninput = () => byHand(() => show(Number(part("step").value)));
part("reader").onchange = () => show(at.step);
part("follow").onchange = () => show(at.step, at.move);
part("smaller").onclick = () => look(middle(), zoom / 1.4);
part("larger").onclick = () => look(middle(), zoom * 1.4);
part("whole").onclick = () => look(middle(), 0);
window.onhashchange = () => byHand(showLinked);

part("log").onclick = (event) => {
  const link = event.target.closest(".move");
  if (!link) return;
  event.preventDefault();
  byHand(() => show(at.step, [...part("log").querySelectorAll(".move")].indexOf(link)));
  follow(story()[at.step].moves[at.move][PLACES]);
};

document.onkeydown = (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const [left, right] = event.shiftKey ? ["back", "next"] : ["earlier", "later"];
  const action = actions[{ ArrowLeft: left, ArrowRight: right, Home: "first", End: "last" }[event.key]];
  if (action) byHand(action);
  else if (event.key === " " && !event.target.closest?.("button, input, select, summary")) play(!timer);
  else return;
  event.preventDefault();
};

board.onclick = (event) => {
  const place = Number(event.target.closest("[data-place]")?.dataset.place ?? -1);
  part("stack").hidden = place < 0;
  if (place < 0) return;
  const labels = game.stacks[stacks.get(place)].at(-1).map((label) => game.labels[label]);
  part("stack").textContent = `${game.places[place][0]}: ${labels.join("; ")}`;
};

board.onpointermove = (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1) board.scrollBy(-event.movementX, -event.movementY);
};

part("step").max = story().length - 1;
part("map").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
look([0, 0], zoom);
showLinked();
