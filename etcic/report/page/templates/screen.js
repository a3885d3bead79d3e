// Playing reels. Only the screens in sight are drawn, and only when their frame changes.

const REST_SECONDS = 0.4; // between one showing of an example and the next
// As a share of the length that an example may have.
const LONGEST_EXAMPLE = most(
  STATES.flatMap((state) => state.examples).map(
    ({
      recording,
      reel: {
        spans: [[start, end]],
      },
    }) => (end - start) / RECORDINGS[recording].exampleLength,
  ),
);
const playback = { isPaused: matchMedia("(prefers-reduced-motion: reduce)").matches, speed: 1 };
const screens = new WeakMap(),
  inSight = new Set();
const watcher = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries)
    inSight[isIntersecting ? "add" : "delete"](target);
});

/** The recording's frame for each row of a reel. */
function framesOf(reel) {
  return (reel.frames ??= Uint32Array.from(
    reel.spans.flatMap(([start, end]) =>
      Array.from(
        { length: Math.ceil((end - start) / reel.stride) },
        (_, i) => start + i * reel.stride,
      ),
    ),
  ));
}

/** One span of a reel, with its first and last rows. */
function clipOf(recording, reel, [start, end] = reel.spans[0]) {
  const frames = framesOf(reel);
  return {
    recording,
    reel,
    start,
    end,
    first: bisect(frames, start),
    last: bisect(frames, end - 1),
  };
}

class Screen {
  /** `onDraw` is told each new frame. A screen that does not `loop` stops at the end of its clip. */
  constructor(canvas, { loops = true, onDraw = () => {} } = {}) {
    Object.assign(this, { canvas, loops, onDraw, sheets: new Map() });
    screens.set(canvas, this);
    watcher.observe(canvas);
    if (IS_SOLID) letTurn(canvas);
  }

  show(clip, frame) {
    if (clip?.reel !== this.clip?.reel) this.sheets.clear();
    Object.assign(this, { clip, frame, drawn: null });
  }

  get now() {
    return Math.min(Math.floor(this.frame), this.clip.end - 1);
  }

  advance(seconds) {
    const { recording, start, end } = this.clip;
    this.frame += seconds * recording.rate;
    if (this.frame > end + REST_SECONDS * recording.rate) this.frame = this.loops ? start : end;
  }

  draw() {
    const { clip, now } = this,
      { recording, reel } = clip;
    const key = this.loops ? Math.floor((now - clip.start) / reel.stride) : now;
    if (key === this.drawn) return;
    const row = clip.first + Math.floor((now - clip.start) / reel.stride);
    const picture = reel.kind === "film" && this.sheet(Math.floor(row / reel.perSheet));
    if (picture && !picture.complete) return;
    const canvas = surface(this.canvas),
      colour = colourOf(clip.state ?? codeAt(recording.states, now));
    if (reel.kind === "poses") drawFigure(canvas, clip, row, colour);
    else if (picture) drawPicture(canvas, picture, reel.size, row % reel.perSheet);
    else
      drawTraces(
        canvas,
        clip,
        now,
        recording.exampleLength * (this.loops ? LONGEST_EXAMPLE : 1),
        colour,
      );
    canvas.pen.fillStyle = colour;
    const done = this.loops ? (row - clip.first + 1) / (clip.last - clip.first + 1) : 1;
    canvas.pen.fillRect(0, canvas.height - 3, done * canvas.width, 3);
    this.drawn = key;
    this.onDraw(now);
  }

  /** Holds only the sheet in use and the next, since a decoded one is large. */
  sheet(index) {
    const { sheets } = this.clip.reel,
      wanted = [index, (index + 1) % sheets.length];
    for (const old of this.sheets.keys()) if (!wanted.includes(old)) this.sheets.delete(old);
    for (const i of wanted) {
      if (!this.sheets.has(i))
        this.sheets.set(i, element("img", { src: `data:image/jpeg;base64,${sheets[i]}` }));
    }
    return this.sheets.get(index);
  }
}

function drawPicture({ pen, width, height }, sheet, [w, h], index) {
  const scale = Math.min(width / w, height / h);
  pen.drawImage(
    sheet,
    0,
    index * h,
    w,
    h,
    (width - scale * w) / 2,
    (height - scale * h) / 2,
    scale * w,
    scale * h,
  );
}

/** `length` frames fill the width. A trace has the same range on every screen. */
function drawTraces(
  { pen, width, height },
  { recording, reel, start, end, first },
  now,
  length,
  colour,
) {
  const value = table(reel.values);
  const from = clamp(now - length / 2, start, Math.max(end - length, start));
  const xOf = (frame) => ((frame - from) * width) / length,
    frames = [];
  for (
    let i = Math.floor((from - start) / reel.stride);
    start + i * reel.stride < Math.min(end, from + length + 1);
    i++
  ) {
    frames.push([xOf(start + i * reel.stride), first + i]);
  }
  const shown = [...DATA.traces.entries()].filter(([, trace]) => trace.isShown),
    lane = (height - 5) / shown.length;
  shown.forEach(
    (
      [
        column,
        {
          name,
          range: [low, high],
        },
      ],
      i,
    ) => {
      const yOf = (level) =>
        (i + 1) * lane - (lane - 12) * clamp((level - low) / (high - low || 1), -0.1, 1.1);
      Object.assign(pen, {
        font: "10px system-ui, sans-serif",
        fillStyle: SOFT,
        textAlign: "left",
      });
      pen.fillText(name, 3, i * lane + 7);
      pen.textAlign = "right";
      if (width > 280) pen.fillText(`${rounded(low)} to ${rounded(high)}`, width - 3, i * lane + 7);
      strokeLines(
        pen,
        [
          [
            [0, (i + 1) * lane + 1],
            [width, (i + 1) * lane + 1],
          ],
        ],
        LINE,
        0.6,
      );
      strokeLines(pen, [frames.map(([x, row]) => [x, yOf(value(row, column))])], INK, 1);
    },
  );
  strokeLines(
    pen,
    [
      [
        [xOf(now), 0],
        [xOf(now), height],
      ],
    ],
    colour,
    1.5,
  );
}

function setPaused(isPaused) {
  playback.isPaused = isPaused;
  byId("pause").textContent = isPaused ? "Play" : "Pause";
}

{
  let before = 0,
    looks = 0;
  for (const change of ["view", "width", "names"]) document.addEventListener(change, () => looks++);
  const tick = (time) => {
    requestAnimationFrame(tick);
    const seconds = playback.isPaused ? 0 : (Math.min(time - before, 250) / 1000) * playback.speed;
    before = time;
    for (const canvas of inSight) {
      const screen = screens.get(canvas);
      if (!screen.clip) continue;
      if (screen.looks !== looks) Object.assign(screen, { looks, drawn: null });
      if (!screen.isHeld) screen.advance(seconds);
      screen.draw();
    }
  };
  requestAnimationFrame(tick);
  setPaused(playback.isPaused);
  byId("pause").addEventListener("click", () => setPaused(!playback.isPaused));
  byId("speed").addEventListener("change", ({ target }) => (playback.speed = Number(target.value)));

  byId("trace-tool").hidden = DATA.traces.length < 2;
  document.body.classList.toggle("traced", DATA.traces.length > 0);
  keepDrawn(
    () =>
      document.body.style.setProperty(
        "--traces",
        DATA.traces.filter((each) => each.isShown).length,
      ),
    "view",
  );
  for (const trace of DATA.traces) {
    const box = element("input", { type: "checkbox", checked: trace.isShown });
    box.addEventListener("change", () => {
      trace.isShown = box.checked;
      announce("view");
    });
    byId("traces").append(element("label", { className: "clipped" }, box, trace.name));
  }
}
