// The chosen recording's lanes, beside a player.

const FEWEST_FRAMES = 10,
  GUTTER = 72;
const timeline = { index: 0, shown: [0, 1], alone: null, cursor: 0, remark: "" };
const lanes = byId("lanes"),
  backdrop = element("canvas"),
  ribbons = [];
const current = () => RECORDINGS[timeline.index];
const lanesBox = () => ({ x: GUTTER, width: lanes.clientWidth - GUTTER });
const frameUnder = (x) =>
  timeline.shown[0] + ((x - GUTTER) * (timeline.shown[1] - timeline.shown[0])) / lanesBox().width;
const player = new Screen(byId("player").firstChild, { loops: false, onDraw: moveCursor });

/** The reel and span of everything that the page holds of a recording. */
function heldOf(index) {
  const examples = STATES.flatMap((state) => state.examples).filter(
    (each) => each.recording === index,
  );
  const reels = [RECORDINGS[index].sample, ...examples.map((each) => each.reel)].filter(Boolean);
  return reels.flatMap((reel) => reel.spans.map((span) => ({ reel, span })));
}

const heldFrames = ({ sample }) => sum(sample?.spans.map(([start, end]) => end - start) ?? []);

function drawLanes() {
  const recording = current(),
    { shown } = timeline,
    { frames } = recording;
  const held = heldFrames(recording) < frames && heldOf(timeline.index).map((each) => each.span);
  const rows = [
    ["state", 44, (pen, box) => drawStates(pen, box, shown, recording, timeline.alone, true)],
    ...recording.labels.map((each) => [
      each.title,
      20,
      (pen, box) => drawLabels(pen, box, shown, recording, each),
    ]),
    [
      "confidence",
      36,
      (pen, box) => drawLevels(pen, box, shown, recording.confidence, frames, "#9aa5b0"),
    ],
    ["missing", 28, (pen, box) => drawLevels(pen, box, shown, recording.gaps, frames, INK)],
    held && ["playable", 10, (pen, box) => drawSpans(pen, box, shown, held, SOFT)],
    recording.seconds && [
      "time",
      15,
      (pen, box) => drawAxis(pen, box, shown, recording, recording.seconds),
      true,
    ],
    ["frame", 15, (pen, box) => drawAxis(pen, box, shown, recording, recording.numbers), true],
  ].filter(Boolean);
  lanes.style.height = `${sum(rows.map(([, height]) => height + 5))}px`;
  const { pen } = surface(lanes);
  let y = 0;
  for (const [title, height, draw, isAxis] of rows) {
    const box = { ...lanesBox(), y, height };
    Object.assign(pen, { fillStyle: SOFT, textAlign: "right" });
    pen.fillText(title, GUTTER - 8, y + height / 2 + 1);
    pen.fillStyle = "#f5f7f9";
    if (!isAxis) pen.fillRect(box.x, y, box.width, height);
    draw(pen, box);
    y += height + 5;
  }
  pen.setLineDash([3, 4]);
  const pauses = [...unpack(recording.breaks)]
    .map((frame) => xIn(lanesBox(), shown, frame))
    .filter((x) => x >= GUTTER);
  strokeLines(
    pen,
    pauses.map((x) => [
      [x, 0],
      [x, y],
    ]),
    INK,
    1.2,
  );
  // The cursor moves in every frame, over a copy of the rest.
  Object.assign(backdrop, { width: lanes.width, height: lanes.height })
    .getContext("2d")
    .drawImage(lanes, 0, 0);
  drawCursor();
}

function drawCursor() {
  const { pen, width, height } = surface(lanes),
    x = xIn(lanesBox(), timeline.shown, timeline.cursor + 0.5);
  pen.drawImage(backdrop, 0, 0, width, height);
  if (x < GUTTER) return;
  for (const style of [
    ["#fff", 4],
    [INK, 1.5],
  ])
    strokeLines(
      pen,
      [
        [
          [x, 0],
          [x, height],
        ],
      ],
      ...style,
    );
}

function moveCursor(frame) {
  const recording = current(),
    [from, to] = timeline.shown,
    wasInSight = timeline.cursor >= from && timeline.cursor < to;
  timeline.cursor = frame;
  if (wasInSight && (frame >= to || frame < from))
    zoomTo(frame < from ? frame + 1 - (to - from) : frame, to - from);
  else drawCursor();
  const time = recording.seconds ? `${clockTime(knotAt(recording.seconds, frame), 2)}, ` : "";
  const [confidence, missing] = [recording.confidence, recording.gaps].map((each) =>
    levelAt(each, recording.frames, frame),
  );
  const names = recording.labels
    .map((each) => [each.title, each.names[codeAt(each, frame)]])
    .filter(([, name]) => name);
  byId("moment").textContent = [
    `${titleOf(codeAt(recording.states, frame))} at ${time}${frameText(recording, frame)}`,
    [
      `confidence ${confidence.toFixed(2)}`,
      `${Math.round(100 * missing)}% missing`,
      ...names.map((pair) => pair.join(": ")),
    ].join(", "),
    timeline.remark,
  ].join("\n");
}

function zoomTo(from, length) {
  const { frames } = current();
  length = clamp(length, Math.min(FEWEST_FRAMES, frames), frames);
  from = clamp(from, 0, frames - length);
  timeline.shown = [from, from + length];
  drawLanes();
}

function zoomBy(factor, about = timeline.cursor + 0.5) {
  const [from, to] = timeline.shown,
    length = Math.max((to - from) * factor, FEWEST_FRAMES);
  const place = about >= from && about <= to ? about : (from + to) / 2;
  zoomTo(place - ((place - from) * length) / (to - from), length);
}

/** Show a frame, or else the nearest excerpt that the page holds. */
function seek(wanted, { plays }) {
  const recording = current(),
    frame = clamp(Math.floor(wanted), 0, recording.frames - 1);
  const distance = ({ span: [start, end] }) => Math.max(start - frame, frame - end + 1, 0);
  const nearest = heldOf(timeline.index).sort((a, b) => distance(a) - distance(b))[0];
  const isHeld = nearest && !distance(nearest),
    isInSight = nearest?.span[1] > timeline.shown[0] && nearest.span[0] < timeline.shown[1];
  const shows = isHeld || (plays && isInSight);
  timeline.remark = isHeld
    ? ""
    : `${shows ? "This is the nearest excerpt: the" : "The"} page holds none of ${frameText(recording, frame)}.`;
  player.show(
    shows ? clipOf(recording, nearest.reel, nearest.span) : null,
    isHeld || !shows ? frame : nearest.span[0],
  );
  player.isHeld = !plays;
  if (!shows) surface(player.canvas);
  moveCursor(player.frame);
}

function keptText(recording) {
  const { sample, frames } = recording,
    share = heldFrames(recording) / frames,
    bins = unpack(recording.confidence).length;
  return [
    share < 1 &&
      `To stay small, the page can play only a sample of this recording: ${percent(share)} of it, and its typical bouts.`,
    sample?.stride > 1 && `The player has one frame in ${sample.stride}.`,
    bins < frames && `Confidence and gaps are means over up to ${Math.ceil(frames / bins)} frames.`,
    [recording.states, ...recording.labels].some((runs) => !runs.isExact) &&
      "The shortest bouts are not drawn; the tables have them all.",
    !recording.seconds && `It has no frame rate, and plays at ${recording.rate} frames a second.`,
    unpack(recording.breaks).length && "A dashed line is a pause or a new trial.",
  ]
    .filter(Boolean)
    .join(" ");
}

function choose(index) {
  ribbons[timeline.index].removeAttribute("aria-current");
  ribbons[index].setAttribute("aria-current", "true");
  Object.assign(timeline, { index, cursor: 0 });
  byId("current").textContent = `${current().name}, ${percent(current().missing)} missing`;
  byId("kept").textContent = keptText(current());
  zoomTo(0, current().frames);
}

/** Go to an example, with what comes before and after it in sight. */
function visit({
  recording,
  reel: {
    spans: [[start]],
  },
}) {
  choose(recording);
  const length = 12 * current().exampleLength;
  zoomTo(start - length / 3, length);
  seek(start, { plays: true });
}
