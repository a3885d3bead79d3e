// A body in its own axes, over a floor that moves beneath it.

// Degrees round the body, and above the floor.
const VIEWS = { oblique: [-35, 16], side: [0, 4], front: [-90, 4], above: [0, 90] };
const view = [...VIEWS.oblique];
const TRAIL_SECONDS = 0.4,
  PATH_SECONDS = 2;

/** How far the bodies reach and how high they get, so that all their examples share one scale. */
function extentOf(figure) {
  if (figure.extent) return figure.extent;
  const reaches = [0.5],
    tops = [0.3];
  // A rare state is often one of tracking errors, and would shrink the others.
  const isCommon = (_, state) =>
    sum(ofState(COUNTS.shares, state)) > Math.min(0.02, 0.5 / STATES.length) * RECORDINGS.length;
  for (const { examples } of STATES.filter(isCommon)) {
    const own = examples.filter(
      (each) => DATA.figures[RECORDINGS[each.recording].pose?.figure] === figure,
    );
    const extents = own.map(({ reel }) => {
      const value = table(reel.values),
        track = table(reel.track),
        out = [],
        up = [];
      for (let row = 0; row < framesOf(reel).length; row += 3) {
        const at = (axis) =>
          figure.owners.map((_, point) => value(row, point * figure.axes + axis));
        const [xs, ys] = [at(0), at(1)];
        out.push(most(xs.map((x, point) => Math.hypot(x, ys[point]))) - track(row, 3));
        up.push(figure.axes === 3 ? most(at(2)) : 0);
      }
      return [quantile(out, 0.75), quantile(up, 0.95)];
    });
    reaches.push(
      quantile(
        extents.map((each) => each[0]),
        0.6,
      ),
    );
    tops.push(
      quantile(
        extents.map((each) => each[1]),
        0.6,
      ),
    );
  }
  return (figure.extent = { reach: most(reaches), top: 1.07 * most(tops) });
}

/** A function from the camera's axes to the canvas, and the pixels in one body size. */
function projection(figure, turn, apart, width, height) {
  const [round, above] = (figure.axes === 3 ? view : VIEWS.above).map(
    (degrees) => (degrees * Math.PI) / 180,
  );
  const { reach, top } = extentOf(figure),
    radius = reach + apart;
  const cos = Math.cos(turn + round),
    sin = Math.sin(turn + round),
    rise = Math.cos(above),
    tilt = Math.sin(above);
  const scale =
    0.92 * Math.min(width / (2 * radius), height / (top * rise + (1 + tilt) * radius * tilt));
  const floor = (height + scale * (top * rise - radius * tilt * (1 - tilt))) / 2;
  const project = (x, y, z = 0) => [
    width / 2 + scale * (x * cos - y * sin),
    floor - scale * ((x * sin + y * cos) * tilt + z * rise),
  ];
  return { project, scale };
}

/** The points that leave a trail: all of a few, or else the ends of the limbs. */
function tipsOf(figure) {
  const isTip = (point) =>
    figure.owners.length <= 18 || figure.links.filter((pair) => pair.includes(point)).length <= 1;
  return (figure.tips ??= [...figure.owners.keys()].filter(isTip));
}

function strokeLines(pen, lines, colour, width, alpha = 1) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  pen.beginPath();
  for (const line of lines) {
    let isDown = false;
    for (const [x, y] of line) {
      if (!Number.isNaN(x + y)) pen[isDown ? "lineTo" : "moveTo"](x, y);
      isDown = !Number.isNaN(x + y);
    }
  }
  pen.stroke();
  pen.globalAlpha = 1;
}

const strokeDots = (pen, dots, ...style) =>
  strokeLines(
    pen,
    dots.map(([x, y]) => [
      [x, y],
      [x + 0.01, y],
    ]),
    ...style,
  );

/** Marks that are fixed in the room, and the way that the body has come. */
function drawFloor(pen, track, rows, project, radius, colour) {
  const [x0, y0, heading] = [0, 1, 2].map((column) => track(rows.at(-1), column));
  const cos = Math.cos(heading),
    sin = Math.sin(heading);
  const place = (x, y) => project((x - x0) * cos + (y - y0) * sin, (y - y0) * cos - (x - x0) * sin);
  const step = 2 ** Math.ceil(Math.log2(radius / 6)),
    marks = [];
  for (let i = -7; i <= 7; i++) {
    for (let j = -7; j <= 7; j++) {
      const x = (Math.round(x0 / step) + i) * step,
        y = (Math.round(y0 / step) + j) * step;
      if (Math.hypot(x - x0, y - y0) < radius) marks.push(place(x, y));
    }
  }
  strokeDots(pen, marks, "#aeb7c0", 2.2);
  strokeLines(pen, [rows.map((row) => place(track(row, 0), track(row, 1)))], colour, 5, 0.35);
}

function drawFigure({ pen, width, height }, { recording, reel, first }, row, colour) {
  const figure = DATA.figures[recording.pose.figure],
    { links, owners, axes, isLeft } = figure;
  const value = table(reel.values),
    track = table(reel.track),
    lost = unpack(reel.lost);
  const { project, scale } = projection(figure, recording.pose.turn, track(row, 3), width, height);
  const rowsOver = (seconds) => {
    const count = Math.min(Math.round((seconds * recording.rate) / reel.stride), row - first);
    return Array.from({ length: count + 1 }, (_, i) => row - count + i);
  };
  const place = (at, point, lift = 1) =>
    project(
      value(at, point * axes),
      value(at, point * axes + 1),
      axes === 3 ? lift * value(at, point * axes + 2) : 0,
    );
  const joined = (ends, pairs) => pairs.map((pair) => pair.map((point) => ends[point]));
  const isLost = (point) =>
    (lost[(row * owners.length + point) >> 3] >> ((row * owners.length + point) % 8)) & 1;

  drawFloor(
    pen,
    track,
    rowsOver(owners.at(-1) ? 0 : PATH_SECONDS),
    project,
    (0.55 * width) / scale,
    colour,
  );
  if (axes === 3)
    strokeLines(
      pen,
      joined(
        owners.map((_, point) => place(row, point, 0)),
        links,
      ),
      LINE,
      3,
    );
  const trail = rowsOver(TRAIL_SECONDS);
  strokeLines(
    pen,
    tipsOf(figure).map((point) => trail.map((at) => place(at, point))),
    colour,
    1.4,
    0.7,
  );

  const ends = owners.map((_, point) => place(row, point));
  const bold = clamp(width / 110, 1.5, 2.6) * (owners.length > 35 ? 0.7 : 1);
  const isPale = (point) => (owners.at(-1) ? owners[point] % 2 === 1 : isLeft[point]);
  for (const [pale, tone] of [
    [true, "#7d8995"],
    [false, INK],
  ]) {
    const own = links.filter((pair) => pair.some(isPale) === pale);
    strokeLines(
      pen,
      joined(
        ends,
        own.filter((pair) => pair.some(isLost)),
      ),
      tone,
      bold / 2,
      0.4,
    );
    strokeLines(
      pen,
      joined(
        ends,
        own.filter((pair) => !pair.some(isLost)),
      ),
      tone,
      bold,
    );
    strokeDots(
      pen,
      ends.filter((_, point) => isPale(point) === pale && !isLost(point)),
      tone,
      2.1 * bold,
    );
  }
}

function letTurn(canvas) {
  canvas.classList.add("turns");
  onDrag(canvas, (dx, dy) => {
    view[0] += dx;
    view[1] = clamp(view[1] + dy / 2, 0, 90);
    byId("view").selectedIndex = -1;
    announce("view");
  });
}

const IS_SOLID = DATA.figures.some((figure) => figure.axes === 3);
byId("view-tool").hidden = !IS_SOLID;
byId("view").addEventListener("change", ({ target }) => {
  Object.assign(view, VIEWS[target.value]);
  announce("view");
});
