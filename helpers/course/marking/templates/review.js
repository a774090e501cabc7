// The `needs-review` list. Its changes are few, so each waits for the server's word.

const needsReview = ({ parts, html }) => parts.some((part) => part.reviewFlag || part.lower !== null) || html.includes('class="label caution');

const review = {
  // The submission in view. It stays there, also once it is settled, until the instructor moves on.
  current: null,
  drawn: "", // what the right side shows of it
  opened: new Set(),
  decisions: Promise.resolve(),

  // Marking may have changed the list since it was read.
  async open() {
    await store.settled();
    await refresh();
    await this.show(state.cases.find((each) => each.key === this.current?.key)?.key);
  },

  async count() {
    state.cases = (await ask("cases")).cases;
    drawFrame();
  },

  async show(key) {
    store.flush();
    const chosen = [...state.cases, this.current].find((each) => each && each.key === key) ?? state.cases[0] ?? null;
    if (chosen?.key !== this.current?.key) {
      $("review-why").value = "";
      $("exercises").replaceChildren();
      this.opened.clear();
      Object.assign(this, { current: chosen, drawn: "" });
    }
    Object.assign(state, { question: null, answer: null });
    this.drawReasons();
    drawFrame();
    if (!chosen) return;
    const request = (this.request = ask("case", { key: chosen.key, names: state.showsNames }));
    const reply = await request;
    if (request !== this.request || reply.key !== this.current?.key) return;
    this.current = reply;
    const drawn = JSON.stringify(reply.exercises);
    // Drawing the same again would take away a number that is half typed.
    if (drawn !== this.drawn) {
      const flaggedFirst = [...reply.exercises].sort((one, other) => this.rank(one) - this.rank(other));
      $("exercises").replaceChildren(...flaggedFirst.map((each) => this.exercise(each)));
    }
    this.drawn = drawn;
    this.drawReasons();
  },

  // What needed review keeps its place when it is settled.
  rank(exercise) {
    if (needsReview(exercise)) this.opened.add(`first ${exercise.title}`).add(exercise.title);
    return this.opened.has(`first ${exercise.title}`) ? 0 : 1;
  },

  // In the order of their keys, as the server lists them.
  listed() {
    const others = state.cases.filter((each) => each.key !== this.current?.key);
    return this.current ? [...others, this.current].sort((one, other) => (one.key < other.key ? -1 : 1)) : others;
  },

  drawReasons() {
    const { current } = this;
    const option = (each, place, all) => {
      const who = state.showsNames ? each.name : `Submission ${place + 1} of ${all.length}`;
      const words = `${who} · ${number(each.score)} of ${number(each.outOf)}${each.isWaiting ? "" : " · settled"}`;
      return new Option(words, each.key, false, each === current);
    };
    $("cases").replaceChildren(...this.listed().map(option));
    $("cases").hidden = !current;
    $("decision").hidden = !current?.isWaiting;
    if (!current) return $("reasons").replaceChildren(note("full", "Nothing needs review."));
    const [score, result, outOf] = [current.score, current.ifAccepted, current.outOf].map(number);
    if (!current.isWaiting) {
      const onwards = state.cases.length ? "Enter goes to the next submission." : "Nothing else needs review.";
      return $("reasons").replaceChildren(note("full", `This work is settled, at ${score} of ${outOf}. ${onwards}`));
    }
    const reason = (innerHTML) => note("needs-review", element("p", { innerHTML }));
    const setAside = (current.exercises ?? []).flatMap(({ parts }) => parts).filter((part) => part.reviewFlag);
    $("reasons").replaceChildren(...current.reasons.map(reason), ...setAside.map((part) => this.marksOf(part)));
    const keep = current.hasEarlier ? "The answers on the right are the last attempt's." : "To keep a held mark, type it on the right.";
    $("outcome").textContent = score === result ? "" : `Accepting lowers the score from ${score} to ${result}. ${keep}`;
    $("accept").lastChild.textContent = `Accept ${result} of ${outOf}`;
    $("accept").disabled = !this.drawn;
    $("earlier").hidden = !current.hasEarlier;
  },

  marksOf(part) {
    const stands = `${part.id}: ${described(part, part.marking)}. ${part.marking.points === null ? "It still needs one." : "Accepting keeps this."}`;
    const given = part.shares.filter((share) => share.sent).map((share) => element("p", {}, gave(part, share)));
    return note("remark", element("p", {}, element("b", {}, stands)), ...given);
  },

  exercise({ title, html, parts }) {
    const given = parts.map((part) => part.marking.points ?? part.automatic);
    const [points, outOf] = [given, parts.map((part) => part.outOf)].map((each) => each.reduce((a, b) => a + b, 0));
    const tone = given.includes(null) ? "unmarked" : points >= outOf ? "full" : points ? "partial" : "none";
    const tag = element("span", { className: `tag ${tone}` }, tone === "unmarked" ? "to mark" : `${number(points)} of ${number(outOf)}`);
    const box = element(
      "details",
      { open: this.opened.has(title) || tone === "none" || tone === "partial" },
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
    const { key } = this.current;
    box.onchange = () => this.decide(() => this.overrule(key, part, box.value));
    box.onkeydown = (event) => {
      if (event.key.toLowerCase() !== "a" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      box.blur();
      actions.accept();
    };
    return element("div", { className: "bar" }, words, box, `of ${number(part.outOf)}`);
  },

  async overrule(student, part, typed) {
    const points = typed.trim() ? typedNumber(typed) : null;
    if (Number.isNaN(points)) throw new Error(`“${typed}” is not a number of points.`);
    const { key, version, fingerprint, marking } = part;
    const after = { ...UNMARKED, points, comment: marking.comment };
    const wasSetAside = Boolean(part.reviewFlag);
    const step = { key, version, fingerprint, before: marking, after, wasSetAside, isSetAside: false, why: $("review-why").value };
    await ask("save", { steps: [step] });
    const back = { ...step, before: after, after: marking, wasSetAside: false, isSetAside: wasSetAside, why: "Undone" };
    this.undoBy(student, () => ask("save", { steps: [back] }));
    return "The points are saved.";
  },

  // `shown` is what was in view when the key was pressed. Points that were typed just before may have changed it.
  async accept(shown) {
    const { key, seen, reasons, isWaiting, score, outOf } = this.current;
    if (key !== shown.key) return "";
    if (!reasons.every((reason) => shown.reasons.includes(reason))) return "There is a new reason for review. Look again.";
    if (!isWaiting) return `This work is settled, at ${number(score)} of ${number(outOf)}.`;
    const { receipt, said } = await ask("accept", { key, seen, why: $("review-why").value });
    this.undoBy(key, () => ask("reopen", { receipt }));
    await refresh({ atOnce: true });
    if (state.cases.some((each) => each.key === key)) return `The work is ${said}, but a reason remains that only \`course grade\` settles.`;
    if (!state.question && key === this.current?.key && state.cases.length) await this.step(1);
    return `The work is ${said}.`;
  },

  undoBy(key, request) {
    const shown = this.listed().find((each) => each.key === key);
    const run = async () => {
      await request();
      await refresh({ atOnce: true });
      if (shown && key !== this.current?.key) Object.assign(this, { current: shown, drawn: "" });
      await this.show(key);
      say("Undone.");
    };
    state.undo.push({ run });
  },

  // Decisions take turns.
  decide(work) {
    return (this.decisions = this.decisions.then(async () => {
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
      say(said ?? "");
      this.hasFailed = Boolean(failure);
    }));
  },

  step(by) {
    const listed = this.listed();
    return this.show(listed.at((listed.indexOf(this.current) + by) % listed.length)?.key);
  },
};

actions.accept = async () => {
  const shown = review.current;
  if (!shown || review.isAccepting) return;
  if (!review.drawn) return say("The work is not on the screen yet, so nothing was accepted.");
  Object.assign(review, { isAccepting: true, hasFailed: false });
  await review.decisions;
  if (!review.hasFailed) await review.decide(() => review.accept(shown));
  review.isAccepting = false;
};
actions.earlier = () => $("going-back").showModal();
actions.goBack = () => {
  const { key, seen } = review.current;
  $("going-back").close();
  say("Grading the earlier attempt…");
  return review.decide(async () => (await ask("earlier", { key, seen, why: $("review-why").value })).said);
};
$("cases").onchange = () => ($("cases").blur(), attempt(() => review.show($("cases").value)));
