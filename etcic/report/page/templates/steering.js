// What steers the time line: a ribbon for each recording, the legend, the pointer and the keys.

{
  const drawRibbon = (canvas) => {
    const { pen, width, height } = surface(canvas),
      recording = RECORDINGS[canvas.dataset.index];
    drawStates(
      pen,
      { x: 0, y: 0, width, height },
      [0, recording.frames],
      recording,
      timeline.alone,
      false,
    );
  };
  const seen = new Set(),
    ribbonWatcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) {
        seen[isIntersecting ? "add" : "delete"](target);
        if (isIntersecting) drawRibbon(target);
      }
    });
  for (const { name, members } of GROUPS) {
    if (HAS_GROUPS)
      byId("recordings").append(element("h3", { className: "clipped" }, name || "no group"));
    for (const index of members) {
      const recording = RECORDINGS[index],
        canvas = element("canvas", { width: 1, height: 1 });
      const label = element(
        "span",
        { className: "clipped", title: recording.name },
        recording.brief,
      );
      canvas.dataset.index = index;
      ribbons[index] = element(
        "button",
        { type: "button" },
        label,
        canvas,
        element("span", { className: "clipped" }, lengthOf(recording)),
      );
      ribbons[index].addEventListener("click", ({ target, offsetX }) => {
        choose(index);
        seek(target === canvas ? (offsetX / canvas.clientWidth) * recording.frames : 0, {
          plays: true,
        });
      });
      byId("recordings").append(ribbons[index]);
      ribbonWatcher.observe(canvas);
    }
  }
  byId("recordings").hidden = RECORDINGS.length === 1;
  choose(GROUPS[0].members[0]);
  seek(current().sample?.spans[0][0] ?? 0, { plays: false });

  const drawAll = () => {
    drawLanes();
    seen.forEach(drawRibbon);
    STATES.forEach(({ name }, state) => {
      const button = byId("legend").children[state];
      button.replaceChildren(chip(state), name && ` ${name}`);
      button.setAttribute("aria-pressed", timeline.alone === state);
    });
  };
  STATES.forEach((_, state) => {
    const onclick = () => {
      timeline.alone = timeline.alone === state ? null : state;
      drawAll();
    };
    byId("legend").append(element("button", { type: "button", className: "clipped", onclick }));
  });
  keepDrawn(drawAll, "names", "width");

  const pan = (pixels) =>
    zoomTo(frameUnder(GUTTER + pixels), timeline.shown[1] - timeline.shown[0]);
  onDrag(
    lanes,
    (dx) => pan(-dx),
    ({ offsetX }) => {
      seek(frameUnder(Math.max(offsetX, GUTTER)), { plays: true });
    },
  );
  lanes.addEventListener(
    "wheel",
    (event) => {
      const [dx, dy] = [event.deltaX, event.deltaY].map(
        (delta) => delta * (event.deltaMode ? 30 : 1),
      );
      if (dy > 0 && timeline.shown[1] - timeline.shown[0] >= current().frames) return; // the page scrolls on
      event.preventDefault();
      if (Math.abs(dx) > Math.abs(dy)) pan(dx);
      else zoomBy(2 ** (dy / 200), frameUnder(event.offsetX));
    },
    { passive: false },
  );
  const step = (by) => () => seek(timeline.cursor + by, { plays: false });
  const keys = {
    ArrowLeft: step(-1),
    ArrowRight: step(1),
    "+": () => zoomBy(1 / 3),
    "-": () => zoomBy(3),
  };
  keys[" "] = () => seek(timeline.cursor, { plays: player.isHeld });
  lanes.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  byId("zoom-in").addEventListener("click", keys["+"]);
  byId("zoom-out").addEventListener("click", keys["-"]);
  byId("zoom-all").addEventListener("click", () => zoomTo(0, current().frames));
}
