// Usage, bout lengths and transitions.

const LABEL_WIDTH = 125,
  AXIS_HEIGHT = 38;

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const brief = (text, length) =>
  [...text].length > length ? `${[...text].slice(0, length - 1).join("")}…` : text;

/** A row for each state over an axis. `drawRow(state, top)` gives shapes, and `ticks` is of [x, text]. */
function statePlot(holder, rowHeight, ticks, axisTitle, drawRow) {
  const width = holder.clientWidth,
    bottom = STATES.length * rowHeight;
  const plot = shape("svg", {
    viewBox: `0 0 ${width} ${bottom + AXIS_HEIGHT}`,
    role: "img",
    "aria-label": axisTitle,
  });
  for (const [x, text] of ticks) {
    plot.append(
      shape("line", { x1: x, x2: x, y1: 0, y2: bottom + 3, stroke: LINE }),
      shape("text", { x, y: bottom + 16, "text-anchor": "middle" }, text),
    );
  }
  plot.append(
    shape(
      "text",
      { x: (width + LABEL_WIDTH) / 2, y: bottom + 33, "text-anchor": "middle" },
      axisTitle,
    ),
  );
  STATES.forEach((_, state) => {
    const label = shape("text", { class: "label", x: 0, y: state * rowHeight + 19 });
    plot.append(label, ...drawRow(state, state * rowHeight));
  });
  holder.replaceChildren(plot);
}

function labelPlots() {
  for (const holder of [byId("usage"), byId("lengths")]) {
    holder.querySelectorAll(".label").forEach((label, state) => {
      label.textContent = STATES[state].name
        ? brief(`${state} ${STATES[state].name}`, HAS_GROUPS ? 11 : 17)
        : titleOf(state);
    });
  }
}

const ROW_HEIGHT = HAS_GROUPS ? 16 * GROUPS.length + 14 : 30;

function drawUsage() {
  const holder = byId("usage"),
    left = LABEL_WIDTH + (HAS_GROUPS ? 40 : 0),
    room = holder.clientWidth - left - 16;
  const highest = most(unpack(COUNTS.shares)),
    step = roundStep(highest / Math.max(room / 60, 2));
  const count = Math.ceil(highest / step - 1e-6),
    xOf = (share) => left + (share * room) / (count * step);
  const ticks = Array.from({ length: count + 1 }, (_, i) => [
    xOf(i * step),
    `${rounded(100 * i * step)}%`,
  ]);
  const height = HAS_GROUPS ? 14 : 20,
    radius = RECORDINGS.length > 40 ? 1.4 : 2.6;
  statePlot(holder, ROW_HEIGHT, ticks, "share of the observed time", (state, top) =>
    GROUPS.flatMap(({ name, members }, group) => {
      const shares = ofState(COUNTS.shares, state),
        y = top + 6 + 16 * group;
      const mean = sum(members.map((i) => shares[i])) / members.length;
      const bar = {
        x: left,
        y,
        width: xOf(mean) - left,
        height,
        fill: colourOf(state),
        opacity: group % 2 ? 0.55 : 1,
      };
      const dots = members.map((i, place) => {
        const dot = {
          cx: xOf(shares[i]),
          cy: y + height * (0.2 + 0.6 * ((0.5 + place * 0.618) % 1)),
          r: radius,
        };
        const tip = shape("title", {}, `${RECORDINGS[i].name}: ${percent(shares[i])}`);
        return shape(
          "circle",
          { ...dot, fill: INK, stroke: "#fff", "stroke-width": radius / 3 },
          tip,
        );
      });
      return [
        shape("rect", bar, shape("title", {}, `${name} ${percent(mean)}`.trim())),
        ...(HAS_GROUPS
          ? [
              shape(
                "text",
                { class: "group", x: left - 5, y: y + 11 },
                brief(name || "no group", 11),
              ),
            ]
          : []),
        ...(RECORDINGS.length > 1 ? dots : []),
      ];
    }),
  );
  byId("usage-caption").textContent =
    RECORDINGS.length > 1
      ? `A dot for each recording, and a bar for their mean${HAS_GROUPS ? " in each group" : ""}.`
      : "";
}

function drawLengths() {
  const holder = byId("lengths"),
    { edges } = COUNTS,
    room = holder.clientWidth - LABEL_WIDTH - 16;
  const margin = Math.max(1.2, Math.sqrt((20 * edges[0]) / edges.at(-1)));
  const [low, high] = [edges[0] / margin, edges.at(-1) * margin].map(Math.log10);
  const xOf = (length) => LABEL_WIDTH + ((Math.log10(length) - low) * room) / (high - low),
    ticks = [];
  const perDecade = room / (high - low),
    multiples = perDecade > 130 ? [1, 2, 5] : perDecade > 75 ? [1, 3] : [1];
  for (let power = Math.floor(low); power < high; power++) {
    for (const length of multiples.map((each) => each * 10 ** power)) {
      if (length >= 10 ** low && length <= 10 ** high) ticks.push([xOf(length), rounded(length)]);
    }
  }
  statePlot(holder, ROW_HEIGHT, ticks, COUNTS.isTimed ? "seconds" : "frames", (state, top) => {
    const counts = COUNTS.bouts[state],
      floor = top + ROW_HEIGHT - 7,
      unit = (ROW_HEIGHT - 10) / most(counts);
    const bars = counts.flatMap((count, i) => {
      const bar = {
        x: xOf(edges[i]),
        y: floor - unit * count,
        width: xOf(edges[i + 1]) - xOf(edges[i]) - 1,
        height: unit * count,
      };
      const tip = shape(
        "title",
        {},
        `${counted(count, "bout")} of ${rounded(edges[i])} to ${rounded(edges[i + 1])}`,
      );
      return count ? [shape("rect", { ...bar, fill: colourOf(state) }, tip)] : [];
    });
    const medians = [...ofState(COUNTS.medians, state)].filter((median) => median > 0);
    return [
      ...bars,
      shape("path", {
        d: medians.map((median) => `M${xOf(median)} ${floor}v5`).join(""),
        stroke: INK,
      }),
    ];
  });
}

function drawSwitches() {
  const heads = STATES.map((_, state) =>
    element("th", { scope: "col", title: titleOf(state) }, chip(state)),
  );
  const rows = COUNTS.switches.map((counts, from) => {
    const total = sum(counts),
      head = element(
        "th",
        { scope: "row", className: "clipped" },
        `${STATES[from].name} `,
        chip(from),
      );
    const cells = counts.map((count, to) => {
      const share = count / (total || 1),
        title = `${titleOf(from)} to ${titleOf(to)}: ${percent(share)} of its switches`;
      const cell = element("td", from === to ? {} : { title }, from === to ? "" : count);
      const background = from === to ? "#fff" : `hsl(207 45% ${97 - 72 * share ** 0.7}%)`;
      Object.assign(cell.style, {
        background,
        color: share > 0.6 ? "#fff" : count ? INK : "#98a2ac",
      });
      return cell;
    });
    return element("tr", {}, head, ...cells);
  });
  byId("switches").replaceChildren(
    element("tr", {}, element("th", {}, "from \\ to"), ...heads),
    ...rows,
  );
}

keepDrawn(() => [drawUsage, drawLengths, labelPlots].forEach((draw) => draw()), "width");
keepDrawn(() => [labelPlots, drawSwitches].forEach((draw) => draw()), "names");
