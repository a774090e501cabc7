// The instructor's store. A change stays in the browser until the server has said that it is in the gradebook.

const TOKEN = new URLSearchParams(location.search).get("token");
const RETRY_MS = 1000;
const PATIENCE_MS = 3000;

async function ask(name, data = {}) {
  const request = { method: "POST", headers: { "X-Token": TOKEN }, body: JSON.stringify(data) };
  const reply = await fetch(`/${name}`, request).catch(() => {
    throw new Error("The page cannot reach `course mark`. If it has stopped, start it again.");
  });
  if (reply.ok) return reply.json();
  if (reply.status >= 500) throw new Error("`course mark` met an error, which its terminal shows.");
  throw new (reply.status === 403 ? Error : Refusal)(await reply.text());
}

const outbox = {
  waiting: kept.all("outbox/").filter((parcel) => !parcel.refusal),
  refused: kept.all("outbox/").filter((parcel) => parcel.refusal),
  delivery: Promise.resolve(),
  trouble: "",
  isStale: false,
  areCasesStale: false,
  made: 0,

  // Quick changes to one answer go as one, so that the history holds judgements and not keystrokes.
  add(steps, delay) {
    const last = this.waiting.at(-1);
    const first = last?.steps[0];
    if (last && !last.wasSent && last.steps.length === 1 && steps.length === 1 && first.key === steps[0].key) {
      steps = [{ ...steps[0], before: first.before, wasSetAside: first.wasSetAside }];
      this.drop(last);
    }
    // A new id even then, as another tab may be sending the earlier form.
    const parcel = { id: `outbox/${Date.now()}-${String(this.made++).padStart(6, "0")}-${Math.random()}`, steps };
    this.waiting.push(parcel);
    kept.set(parcel.id, parcel);
    this.sendIn(delay);
    this.draw();
  },

  sendIn(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), delay);
  },

  send() {
    return (this.delivery = this.delivery.then(() => this.deliver()));
  },

  async deliver() {
    while (this.waiting.length) {
      const parcel = Object.assign(this.waiting[0], { wasSent: true });
      const slow = setTimeout(() => this.draw("`course mark` has not answered yet."), PATIENCE_MS);
      try {
        this.delivered(parcel, await ask("save", { steps: parcel.steps }));
      } catch (error) {
        if (!(error instanceof Refusal)) {
          this.sendIn(RETRY_MS);
          return this.draw(error.message);
        }
        this.refuse(parcel, error.message);
      } finally {
        clearTimeout(slow);
      }
      this.draw("");
    }
    if (this.isStale) this.isStale = !(await refresh().catch(() => false));
    if (this.areCasesStale) {
      this.areCasesStale = false;
      attempt(() => review.count());
    }
  },

  delivered(parcel, saved) {
    this.dropSuperseded(parcel);
    this.drop(parcel);
    this.areCasesStale ||= parcel.steps.some(({ key, wasSetAside }) => wasSetAside || saved[key].reviewFlag);
    for (const { key } of parcel.steps) {
      const isLatest = !this.waiting.some((later) => later.steps.some((step) => step.key === key));
      if (isLatest) Object.assign(find(key).answer ?? {}, saved[key]);
    }
  },

  refuse(parcel, refusal) {
    this.isStale = true;
    if (!this.waiting.includes(parcel)) return; // Another tab has saved it meanwhile.
    this.dropSuperseded(parcel);
    this.drop(parcel);
    this.refused.push(Object.assign(parcel, { refusal }));
    kept.set(parcel.id, parcel);
  },

  dropSuperseded({ steps }) {
    const isSame = (other) => other.steps.length === 1 && steps.some(({ key }) => key === other.steps[0].key);
    this.refused.filter(isSame).forEach((earlier) => this.drop(earlier));
  },

  // A tab that opens takes over the changes that it finds in the browser, and removes each once it is saved.
  onStorage({ key, newValue }) {
    const parcel = [...this.waiting, ...this.refused].find(({ id }) => kept.prefix + id === key);
    if (!parcel || newValue !== null) return;
    this.drop(parcel);
    this.isStale = true;
    if (!this.waiting.length) this.draw("");
    this.sendIn(RETRY_MS);
  },

  drop(parcel) {
    this.waiting = this.waiting.filter((each) => each !== parcel);
    this.refused = this.refused.filter((each) => each !== parcel);
    kept.remove(parcel.id);
    this.draw();
  },

  draw(trouble = this.trouble) {
    this.trouble = trouble;
    const lines = this.refused.map((parcel) => this.refusalLine(parcel));
    if (trouble) {
      const changes = counted(this.waiting.length, "change");
      lines.unshift(element("p", {}, element("b", {}, `Not saved: ${changes}. `), `${trouble} This page keeps trying.`));
    }
    $("trouble").replaceChildren(...lines);
    $("saved").textContent = lines.length ? "Not saved" : this.waiting.length ? "Saving…" : "All saved";
  },

  refusalLine(parcel) {
    const [{ key, after, isSetAside }, ...others] = parcel.steps;
    const { question, answer } = others.length ? {} : find(key);
    const what = answer ? described(question, after) : counted(parcel.steps.length, "mark");
    const button = (words, onclick) => element("button", { type: "button", onclick }, words);
    const useMine = () => {
      const now = find(key);
      this.drop(parcel);
      go(now.question, now.answer);
      change(now.question, [[now.answer, after, isSetAside]]);
    };
    const choices = answer
      ? [button("Show the answer", () => go(find(key).question, find(key).answer)), button("Use mine", useMine)]
      : [];
    const heading = element("b", {}, `Not saved: ${what}. `);
    return element("p", {}, heading, parcel.refusal, ...choices, button("Drop mine", () => this.drop(parcel)));
  },
};

const store = {
  async start() {
    addEventListener("storage", (event) => outbox.onStorage(event));
    await outbox.send();
    addEventListener("focus", () => attempt(refresh));
    addEventListener("beforeunload", (event) => outbox.waiting.length && event.preventDefault());
  },
  load: () => ask("overview"),
  loaded: () => outbox.draw(),
  isBusy: () => outbox.waiting.length > 0,
  view: (answer) => ask("answer", { key: answer.key, names: state.showsNames }),
  similarity: async (question) => (await ask("similarity", { question: question.id })).keys,
  preview: async (text) => [element("div", { innerHTML: (await ask("preview", { text })).html })],
  save: (steps, delay) => outbox.add(steps, delay),
  flush: () => outbox.sendIn(0),
  async settled() {
    await outbox.send();
    if (this.isBusy()) throw new Error("Earlier changes are not saved yet.");
  },
};

actions.history = async () => {
  const key = (state.question ? state.answer : review.current)?.key;
  if (!key) return;
  await store.settled();
  $("changes").textContent = (await ask("history", { key })).lines.join("\n") || "No change is on record.";
  $("past").showModal();
};
