// The names that are typed, and the command that keeps them.

/** One word for a POSIX shell. Double quotes, where they are enough, suit Windows' shells too. */
function quoted(word) {
  if (/^[\w./:=+-]+$/.test(word)) return word;
  return /["$`\\!%“”„]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

const asPath = (path) => (path.startsWith("-") ? `./${path}` : path);

function nameField(state) {
  const field = element("input", {
    value: STATES[state].name,
    placeholder: "Name this state",
    maxLength: 200,
  });
  field.setAttribute("aria-label", `Name of state ${state}`);
  field.addEventListener("input", () => {
    STATES[state].name = field.value.replace(/[\p{C}\p{Z}]/gu, " ").trim();
    announce("names");
  });
  return field;
}

{
  const model = DATA.model ?? "MODEL",
    target = byId("new-model"),
    copy = byId("copy");
  const usual = model.endsWith("named.etcic") ? "named_2.etcic" : "named.etcic";
  const wasNamed = STATES.map(({ name }) => Boolean(name));
  target.value = target.placeholder = usual;
  const drawCommand = () => {
    const names = STATES.flatMap(({ name }, state) =>
      name || wasNamed[state] ? [`${state}=${name}`] : [],
    );
    const words = [
      "etcic",
      "name",
      asPath(model),
      ...names,
      "--save-model",
      asPath(target.value.trim() || usual),
      ...(DATA.digest ? ["--digest", DATA.digest] : []),
    ];
    byId("command").textContent = names.length
      ? words.map(quoted).join(" ")
      : "Type a name beside a state above.";
    Object.assign(copy, { disabled: !names.length, textContent: "Copy" });
  };
  keepDrawn(drawCommand, "names");
  target.addEventListener("input", drawCommand);
  copy.addEventListener("click", async () => {
    getSelection().selectAllChildren(byId("command"));
    try {
      await navigator.clipboard.writeText(byId("command").textContent);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Press Ctrl+C";
    }
  });
}
