// Drawing the lanes of a time line. `shown` is the frames in sight, and `box` where they go.

const xIn = (box, [from, to], frame) => box.x + ((frame - from) * box.width) / (to - from);

/** Runs as blocks. Where a column of pixels holds several, it shows each one's share. */
function drawRuns(pen, box, shown, runs, nFrames, paint, caption = () => null) {
  const starts = unpack(runs.starts),
    codes = unpack(runs.codes);
  const first = bisect(starts, shown[0]),
    last = bisect(starts, shown[1]);
  const ends = (i) =>
    [starts[i], starts[i + 1] ?? nFrames].map((frame) => xIn(box, shown, clamp(frame, ...shown)));
  if (last - first > box.width / 2) {
    for (let x = box.x, i = first; x < box.x + box.width; x += 2) {
      const shares = [];
      for (; i <= last; i++) {
        const [left, right] = ends(i);
        shares[codes[i]] =
          (shares[codes[i]] ?? 0) + (Math.min(right, x + 2) - Math.max(left, x)) / 2;
        if (right > x + 2) break;
      }
      let y = box.y;
      shares.forEach((share, code) => {
        pen.fillStyle = paint(code);
        pen.fillRect(x, y, 2, share * box.height);
        y += share * box.height;
      });
    }
    return;
  }
  pen.textAlign = "center";
  for (let i = first; i <= last; i++) {
    const [left, right] = ends(i);
    pen.fillStyle = paint(codes[i]);
    pen.fillRect(left, box.y, right - left, box.height);
    const texts = (right - left > 10 && caption(codes[i])) || [];
    const fitting = texts.find(([text]) => pen.measureText(text).width < right - left - 3);
    if (fitting) {
      pen.fillStyle = fitting[1];
      pen.fillText(fitting[0], (left + right) / 2, box.y + box.height / 2 + 1);
    }
  }
}

/** With `alone`, every other state is grey. */
function drawStates(pen, box, shown, recording, alone, hasText) {
  const isLit = (state) => alone === null || alone === state;
  const paint = (state) => (isLit(state) ? colourOf(state) : "#eceff2");
  const caption = (state) =>
    hasText &&
    isLit(state) &&
    [STATES[state].name || state, state].map((text) => [text, inkOn(state)]);
  drawRuns(pen, box, shown, recording.states, recording.frames, paint, caption);
}

/** The user's own labels: in a state's colour if they are its name, and else in greys. */
function drawLabels(pen, box, shown, recording, labels) {
  const states = labels.names.map((name) => STATES.findIndex((state) => state.name === name));
  const grey = (code) => `hsl(210 10% ${62 + ((code * 11) % 30)}%)`;
  const paint = (code) =>
    labels.names[code] === ""
      ? "transparent"
      : states[code] >= 0
        ? colourOf(states[code])
        : grey(code);
  const caption = (code) => [
    [labels.names[code] ?? "", states[code] >= 0 ? inkOn(states[code]) : INK],
  ];
  drawRuns(pen, box, shown, labels, recording.frames, paint, caption);
}

const binAt = (levels, nFrames, frame) =>
  Math.ceil(((Math.floor(frame) + 1) * levels.length) / nFrames) - 1;
const levelAt = (packed, nFrames, frame) =>
  unpack(packed)[binAt(unpack(packed), nFrames, frame)] / 255;

/** The mean level in each column of pixels, as a bar. Any level above 0 can be seen. */
function drawLevels(pen, box, [from, to], packed, nFrames, colour) {
  const levels = unpack(packed),
    step = (to - from) / box.width;
  pen.fillStyle = colour;
  for (let x = 0; x < box.width; x++) {
    const [first, last] = [x, x + 0.999].map((at) => binAt(levels, nFrames, from + at * step));
    const level = sum(levels.subarray(first, last + 1)) / (last + 1 - first) / 255;
    const height = level ? Math.max(level * box.height, 1.5) : 0;
    pen.fillRect(box.x + x, box.y + box.height - height, 1, height);
  }
}

function drawSpans(pen, box, shown, spans, colour) {
  pen.fillStyle = colour;
  for (const span of spans.filter(([start, end]) => end >= shown[0] && start <= shown[1])) {
    const [left, right] = span.map((frame) => xIn(box, shown, clamp(frame, ...shown)));
    pen.fillRect(left, box.y, Math.max(right - left, 1.5), box.height);
  }
}

function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((each) => each * power).find((step) => step >= least);
}

/** Round times, or frame numbers. Those that fall in a pause, which takes no room, are left out. */
function drawAxis(pen, box, shown, recording, knots) {
  const isTimed = knots === recording.seconds,
    [from, to] = shown.map((frame) => knotAt(knots, frame));
  const perFrame = isTimed ? 1 / recording.rate : 1,
    least = Math.max((to - from) / (box.width / 75), perFrame);
  const minutes = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];
  const step = (isTimed && least > 10 && minutes.find((each) => each >= least)) || roundStep(least);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9)),
    breaks = new Set(unpack(recording.breaks));
  Object.assign(pen, { fillStyle: SOFT, textAlign: "center" });
  for (let tick = Math.ceil(from / step), free = -Infinity; tick * step <= to; tick++) {
    const frame = interpolate(unpack(knots.values), unpack(knots.frames), tick * step),
      x = xIn(box, shown, frame);
    if (x < free || (frame % 1 && breaks.has(Math.ceil(frame)))) continue;
    const text = isTimed ? clockTime(tick * step, decimals) : String(tick * step),
      half = pen.measureText(text).width / 2;
    pen.fillRect(x - 0.5, box.y - 2, 1, 4);
    pen.fillText(text, clamp(x, box.x + half, box.x + box.width - half), box.y + 9);
    free = x + 2 * half + 8;
  }
}
