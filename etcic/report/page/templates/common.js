"use strict";
// The data, and what every part of the page needs. Users' text goes in as text, never as markup.

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const { states: STATES, recordings: RECORDINGS, counts: COUNTS } = DATA;
const INK = "#1c2126",
  SOFT = "#59636d",
  LINE = "#d9dee3";
const FONT = "11px system-ui, sans-serif";
const KINDS = {
  u1: Uint8Array,
  u2: Uint16Array,
  u4: Uint32Array,
  f4: Float32Array,
  f8: Float64Array,
};

function unpack(packed) {
  if (!packed.array) {
    const text = atob(packed.bytes),
      bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    packed.array = new KINDS[packed.kind](bytes.buffer);
  }
  return packed.array;
}

/** A function from a row and a column to the value that was quantised, or NaN. */
function table(packed) {
  const codes = unpack(packed),
    scale = unpack(packed.scale),
    width = scale.length / 2;
  const gap = 256 ** codes.BYTES_PER_ELEMENT - 1;
  return (row, column) => {
    const code = codes[row * width + column];
    return code === gap ? NaN : scale[column] + code * scale[width + column];
  };
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const most = (values) => values.reduce((best, value) => (value > best ? value : best), 0);

function quantile(values, share) {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  const place = share * (sorted.length - 1);
  return (sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2;
}

/** The index of the last entry that is not above `value`, or 0. */
function bisect(sorted, value) {
  let low = 0,
    high = sorted.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

function interpolate(xs, ys, x) {
  const i = Math.min(bisect(xs, x), xs.length - 2);
  return ys[i] + ((x - xs[i]) * (ys[i + 1] - ys[i])) / (xs[i + 1] - xs[i] || 1);
}

const knotAt = (knots, frame) => interpolate(unpack(knots.frames), unpack(knots.values), frame);
const codeAt = (runs, frame) => unpack(runs.codes)[bisect(unpack(runs.starts), frame)];
const colourOf = (state) => DATA.palette[state % DATA.palette.length][0];
const inkOn = (state) => DATA.palette[state % DATA.palette.length][1];
const titleOf = (state) => STATES[state].name || `state ${state}`;
const rounded = (value) =>
  Number(value.toPrecision(3)).toLocaleString("en", { maximumSignificantDigits: 3 });
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;

/** One value for each recording, from a table of states by recordings. */
function ofState(packed, state) {
  return unpack(packed).subarray(state * RECORDINGS.length, (state + 1) * RECORDINGS.length);
}

/** The indices of the recordings in each group. Those without one come last, under "". */
const GROUPS = [...new Set(RECORDINGS.map((each) => each.group || ""))]
  .sort((a, b) => !a - !b || a.localeCompare(b, "en", { numeric: true }))
  .map((name) => ({
    name,
    members: RECORDINGS.flatMap((each, i) => ((each.group || "") === name ? [i] : [])),
  }));
const HAS_GROUPS = Boolean(GROUPS[0].name);

// Long names are shown without the words that they all start and end with, or they would look alike.
{
  const names = RECORDINGS.map(({ name }) => name.split(/(?=[_ .-])/)),
    fewest = Math.min(...names.map((each) => each.length));
  const isShared = (i) => names.every((words) => words.at(i) === names[0].at(i));
  let [head, tail] = [0, 0];
  if (names.length > 1 && RECORDINGS.some(({ name }) => name.length > 18)) {
    while (head < fewest - 1 && isShared(head)) head++;
    while (head + tail < fewest - 1 && isShared(-1 - tail)) tail++;
  }
  names.forEach((words, i) => {
    RECORDINGS[i].brief =
      `${head ? "…" : ""}${words.slice(head, words.length - tail).join("")}${tail ? "…" : ""}`;
  });
}

function clockTime(seconds, decimals) {
  const [whole, fraction] = Math.max(seconds, 0).toFixed(decimals).split(".");
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  const minutes =
    whole >= 3600
      ? `${Math.floor(whole / 3600)}:${two((whole / 60) % 60)}`
      : Math.floor(whole / 60);
  return `${minutes}:${two(whole % 60)}${fraction ? `.${fraction}` : ""}`;
}

function lengthText(value, isTimed) {
  const [size, unit] = !isTimed
    ? [1, "frames"]
    : value >= 3600
      ? [3600, "h"]
      : value >= 120
        ? [60, "min"]
        : [1, "s"];
  return `${rounded(value / size)}\u00a0${unit}`;
}

const lengthOf = (recording) =>
  lengthText(
    recording.seconds ? knotAt(recording.seconds, recording.frames) : recording.frames,
    recording.seconds,
  );
const frameText = (recording, frame) => `frame ${Math.round(knotAt(recording.numbers, frame))}`;

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function chip(state) {
  const node = element("span", { className: "chip" }, state);
  Object.assign(node.style, { background: colourOf(state), color: inkOn(state) });
  return node;
}

/** A cleared context that counts in CSS pixels, with its width and height. */
function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas,
    ratio = devicePixelRatio;
  [canvas.width, canvas.height] = [Math.round(width * ratio), Math.round(height * ratio)];
  const pen = canvas.getContext("2d");
  pen.scale(ratio, ratio);
  Object.assign(pen, { font: FONT, textBaseline: "middle", lineCap: "round", lineJoin: "round" });
  return { pen, width, height };
}

/** Call `move(dx, dy)` while the pointer drags, and `click(event)` if it did not. */
function onDrag(node, move, click = () => {}) {
  let last = null,
    travel = 0;
  node.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    [last, travel] = [event, 0];
    node.setPointerCapture(event.pointerId);
  });
  node.addEventListener("pointermove", (event) => {
    if (!last) return;
    const dx = event.clientX - last.clientX,
      dy = event.clientY - last.clientY;
    [last, travel] = [event, travel + Math.hypot(dx, dy)];
    if (travel > 4) move(dx, dy);
  });
  node.addEventListener("pointerup", (event) => {
    if (last && travel <= 4) click(event);
    last = null;
  });
  node.addEventListener("pointercancel", () => (last = null));
}

const announce = (change) => document.dispatchEvent(new Event(change));

/** Call `draw` now, and again after each of the `changes`: "names", "width" or "view". */
function keepDrawn(draw, ...changes) {
  for (const change of changes) document.addEventListener(change, () => draw());
  draw();
}

{
  let width = document.body.clientWidth;
  new ResizeObserver(() => {
    if (width !== (width = document.body.clientWidth))
      requestAnimationFrame(() => announce("width"));
  }).observe(document.body);
  const where =
    RECORDINGS.length > 1 ? counted(RECORDINGS.length, "recording") : RECORDINGS[0].name;
  byId("headline").textContent = `${counted(STATES.length, "state")} in ${where}`;
}
