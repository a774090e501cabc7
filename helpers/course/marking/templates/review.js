// The `needs-review` list. Its changes are few, so each waits for the server's word.

const review = {
  current: null,
  opened: new Set(),

  // Marking may have changed the list since it was read.
  async open() {
    await this.show(this.current?.key);
    await store.settled();
    await refresh();
  },

  async show(key) {
    store.flush();
    const chosen = state.cases.find((each) => each.key === key) ?? null;
    if (chosen?.key !== this.current?.key) {
      $("review-why").value = "";
      $("exercises").replaceChildren();
      this.opened.clear();
      this.drawn = "";
    }
    this.current = chosen ?? state.cases[0] ?? null;
    Object.assign(state, { question: null, answer: null });
    this.drawReasons();
    drawFrame();
    const current = this.current;
    const { exercises } = current ? await ask("case", { key: current.key, names: state.showsNames }) : { exercises: [] };
    const drawn = JSON.stringify([current?.key, exercises]);
    // Drawing the same again would take away a number that is half typed.
    if (current !== this.current || drawn === this.drawn) return;
    this.drawn = drawn;
    $("exercises").replaceChildren(...exercises.map((each) => this.exercise(each)));
  },

  drawReasons() {
    const { current } = this;
    const option = (each, place) => {
      const who = state.showsNames ? each.name : `Submission ${place + 1} of ${state.cases.length}`;
      return new Option(`${who} · ${number(each.score)} of ${number(each.outOf)}`, each.key, false, each === current);
    };
    $("cases").replaceChildren(...state.cases.map(option));
    $("cases").hidden = $("decision").hidden = !current;
    const reason = (innerHTML) => note("needs-review", element("p", { innerHTML }));
    $("reasons").replaceChildren(...(current?.reasons.map(reason) ?? [note("full", "Nothing needs review.")]));
  },

  exercise({ title, html, parts }) {
    const given = parts.map((part) => part.marking.points ?? part.automatic);
    const [points, outOf] = [given, parts.map((part) => part.outOf)].map((each) => each.reduce((a, b) => a + b, 0));
    const tone = given.includes(null) ? "unmarked" : points >= outOf ? "full" : points ? "partial" : "none";
    const tag = element("span", { className: `tag ${tone}` }, tone === "unmarked" ? "to mark" : `${number(points)} of ${number(outOf)}`);
    const isInDoubt = parts.some((part) => part.doubt || part.lower !== null);
    const box = element(
      "details",
      { open: this.opened.has(title) || isInDoubt || tone === "none" || tone === "partial" },
      element("summary", {}, element("span", { innerHTML: title }), tag),
      element("div", { innerHTML: html || '<p class="soft">Nothing written.</p>' }),
      ...parts.map((part) => this.part(part)),
    );
    box.ontoggle = () => box.open && this.opened.add(title);
    return box;
  },

  part(part) {
    const held = part.lower === null ? "" : ` Grading again gave ${number(part.lower)}.`;
    const words = element("span", {}, element("b", {}, `${part.label}. `), element("span", { innerHTML: part.finding }), held);
    if (part.isWritten) {
      const onclick = () => go(find(part.key).question, find(part.key).answer);
      return element("div", { className: "bar" }, words, element("button", { type: "button", onclick }, "Open with its rubric"));
    }
    const box = element("input", { value: part.marking.points ?? "", placeholder: part.automatic ?? "–", ariaLabel: `Points for ${part.id}` });
    box.onchange = () => this.decide(() => this.overrule(part, box.value));
    return element("div", { className: "bar" }, words, box, `of ${number(part.outOf)}`);
  },

  async overrule(part, typed) {
    const points = typed.trim() ? typedNumber(typed) : null;
    if (Number.isNaN(points)) throw new Error(`“${typed}” is not a number of points.`);
    const { key, version, fingerprint, marking } = part;
    const after = { ...UNMARKED, points, comment: marking.comment };
    const wasSetAside = Boolean(part.doubt);
    const step = { key, version, fingerprint, before: marking, after, wasSetAside, isSetAside: false, why: $("review-why").value };
    await ask("save", { steps: [step] });
    const back = { ...step, before: after, after: marking, wasSetAside: false, isSetAside: wasSetAside, why: "Undone" };
    this.undoBy(() => ask("save", { steps: [back] }));
    return "The points are saved.";
  },

  async accept() {
    const { key, seen } = this.current;
    const following = state.cases[state.cases.indexOf(this.current) + 1];
    const { receipt } = await ask("accept", { key, seen, why: $("review-why").value });
    this.undoBy(() => ask("reopen", { receipt }));
    await refresh({ atOnce: true });
    if (state.cases.some((each) => each.key === key)) return "Accepted, but a reason remains that only `course grade` settles.";
    await this.show(following?.key);
    return "Accepted.";
  },

  undoBy(request) {
    const { key } = this.current;
    state.undo.push({ run: () => request().then(() => refresh({ atOnce: true })).then(() => this.show(key)) });
  },

  async decide(work) {
    this.isDeciding = true;
    let said, failure;
    try {
      await store.settled();
      said = await work();
    } catch (error) {
      failure = element("p", {}, element("b", {}, "Not saved. "), error.message);
      this.drawn = "";
    }
    await attempt(() => refresh({ atOnce: true }));
    if (failure) $("trouble").append(failure);
    this.isDeciding = false;
    say(said ?? "");
  },

  step(by) {
    return this.show((state.cases[state.cases.indexOf(this.current) + by] ?? this.current)?.key);
  },
};

actions.accept = () => review.current && !review.isDeciding && review.decide(() => review.accept());
$("cases").onchange = () => ($("cases").blur(), attempt(() => review.show($("cases").value)));
