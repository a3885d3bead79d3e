// For each state: a field for its name, its figures, and typical bouts side by side.

const EXAMPLE_WIDTH = 175; // pixels, at least

function stateFacts(state) {
  const shares = ofState(COUNTS.shares, state),
    bouts = sum(COUNTS.bouts[state]);
  if (!bouts) return [element("p", {}, "Not in these recordings.")];
  const medians = ofState(COUNTS.medians, state).filter(Number.isFinite);
  const where =
    RECORDINGS.length > 1 && bouts > 1 ? ` in ${counted(medians.length, "recording")}` : "";
  const traits = STATES[state].traits.map(([name, shift]) =>
    element(
      "li",
      { title: `${shift} standard deviations from the mean` },
      `${name}: ${shift > 0 ? "high" : "low"}`,
    ),
  );
  return [
    element(
      "p",
      {},
      element("b", {}, percent(sum(shares) / shares.length)),
      ` of the time. ${counted(bouts, "bout")}${where}${bouts > 1 ? ", typically" : " of"} ${lengthText(quantile(medians, 0.5), COUNTS.isTimed)}.`,
    ),
    element("ul", {}, ...traits),
  ];
}

function exampleFigure(state, example) {
  const recording = RECORDINGS[example.recording],
    clip = { ...clipOf(recording, example.reel), state };
  const canvas = element("canvas", { width: 1, height: 1 });
  const when = recording.seconds
    ? clockTime(knotAt(recording.seconds, clip.start), 0)
    : frameText(recording, clip.start);
  const link = element(
    "a",
    {
      href: "#detail",
      title: `See it in the time line of ${recording.name}`,
      onclick: () => visit(example),
    },
    element("span", { className: "clipped" }, RECORDINGS.length > 1 ? recording.brief : ""),
    element("span", {}, when),
  );
  if (example.reel.size)
    canvas.style.aspectRatio = Math.max(example.reel.size[0] / example.reel.size[1], 0.8);
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `A bout of state ${state}`);
  new Screen(canvas).show(clip, playback.isPaused ? (clip.start + clip.end) / 2 : clip.start);
  return element("figure", {}, canvas, link);
}

function stateRow({ examples }, state) {
  const figures = examples.map((example) => exampleFigure(state, example));
  const row = element("div", { className: "examples" }, ...figures);
  if (!examples.length && sum(COUNTS.bouts[state]))
    row.append(element("p", {}, "The page has no room for an example."));
  const more = element("button", { type: "button" }, "Other bouts");
  const about = element(
    "div",
    {},
    element("label", {}, chip(state), nameField(state)),
    ...stateFacts(state),
    more,
  );
  byId("gallery").append(element("article", { className: "state" }, about, row));
  let first = 0,
    columns = 0;
  const arrange = () => {
    row.style.setProperty("--columns", columns);
    figures.forEach((figure, i) => (figure.hidden = i < first || i >= first + columns));
    more.hidden = figures.length <= columns;
  };
  more.addEventListener("click", () => {
    first = first + columns < figures.length ? first + columns : 0;
    arrange();
  });
  return {
    row,
    fit(width) {
      [first, columns] = [0, Math.max(Math.floor(width / EXAMPLE_WIDTH), 2)];
      arrange();
    },
  };
}

function galleryHint() {
  const [figure] = DATA.figures,
    hints = ["Typical bouts of each state. Click the time under one to see it in its recording."];
  if (figure?.owners.at(-1))
    hints.push(
      `The camera stays between the bodies; ${figure.bodies[0]} is black and ${figure.bodies[1]} grey.`,
    );
  else if (figure)
    hints.push(
      "The camera travels and turns with the body, so the dots of the floor move when it does.",
    );
  if (figure)
    hints.push("Coloured lines show where it has just been; thin grey ones lead to lost points.");
  if (figure?.isLeft.includes(true) && !figure.owners.at(-1)) hints.push("Its left side is grey.");
  if (IS_SOLID) hints.push("Drag to turn the view.");
  if (DATA.traces.length) {
    const [{ exampleLength, rate, seconds }] = RECORDINGS;
    hints.push(
      `Each panel spans ${lengthText((LONGEST_EXAMPLE * exampleLength) / (seconds ? rate : 1), seconds)}, and a trace has the same scale in all.`,
    );
  }
  return hints.join(" ");
}

{
  const rows = STATES.map(stateRow);
  keepDrawn(() => {
    const width = rows[0].row.clientWidth;
    for (const { fit } of rows) fit(width);
  }, "width");
  byId("gallery-hint").textContent = galleryHint();
}
