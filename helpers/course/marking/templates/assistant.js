// An assistant's store: the browser keeps each mark, and one file takes them to the instructor.

const STORAGE_FAILED = "This browser will not keep your marks. Download them before you close the page.";
const sentMarks = new Map();

// The latest of what the instructor has, what this page holds and what another tab has stored.
function latest(answer) {
  const marks = [answer.sent, sentMarks.get(answer.key), kept.get(`marks/${answer.key}`)].filter(Boolean);
  return marks.sort((one, other) => other.time - one.time)[0];
}

const everyAnswer = () => DATA.questions.flatMap((question) => question.answers);
const everyMark = () => everyAnswer().map(latest).filter(Boolean);

function keep(mark) {
  sentMarks.set(mark.key, mark);
  if (!kept.set(`marks/${mark.key}`, mark)) store.hasFailed = true;
}

function doubtOf(question, answer, mark) {
  if (mark.fingerprint !== answer.fingerprint) return "This answer has changed since you marked it.";
  if (mark.version !== question.version) return "The rubric has changed since you marked this.";
  return mark.isSetAside ? "Set aside. If it stays so, the instructor will look at it." : "";
}

function withMark(question, answer) {
  const mark = latest(answer);
  const marking = mark ? workedOut(question, mark.marking) : UNMARKED;
  return { ...answer, marking, doubt: mark ? doubtOf(question, answer, mark) : "", by: "", shares: [] };
}

const store = {
  hasFailed: !kept.set("works", true),
  async start() {
    addEventListener("storage", (event) => event.key?.startsWith(`${kept.prefix}marks/`) && attempt(refresh));
    addEventListener("beforeunload", (event) => this.hasFailed && sentMarks.size && event.preventDefault());
    if (!everyMark().length) $("keys").showModal();
  },
  async load() {
    const marked = (question) => ({ ...question, answers: question.answers.map((each) => withMark(question, each)) });
    return { questions: DATA.questions.map(marked), cases: [], news: [] };
  },
  loaded() {
    $("trouble").replaceChildren(...(this.hasFailed ? [element("p", {}, element("b", {}, "Not saved. "), STORAGE_FAILED)] : []));
    $("saved").textContent = this.hasFailed ? "Not saved" : "Kept in this browser";
  },
  isBusy: () => false,
  view: async ({ key }) => ({ ...DATA.views[key], related: DATA.views[key].related.map((place) => DATA.cells[place]) }),
  likeness: async (question) => question.likeness,
  save(steps) {
    for (const { key, fingerprint, version, after, isSetAside, why } of steps) {
      // Later than the last, even if the clock has been put back.
      const time = Math.max(Date.now(), (latest(find(key).answer)?.time ?? 0) + 1);
      keep({ key, fingerprint, version, marking: after, isSetAside, why, time });
    }
    this.loaded();
  },
  flush() {},
};

actions.download = () => {
  const { format, assignment, marker } = DATA;
  const marks = everyMark();
  const file = new Blob([JSON.stringify({ format, assignment, marker, marks })], { type: "application/json" });
  const download = `${assignment}-${marker}.json`;
  element("a", { href: URL.createObjectURL(file), download }).click();
  say(`${download} has ${counted(marks.length, "mark")}. Send it to the instructor.`);
};

actions.upload = () => $("file").click();

$("file").onchange = () =>
  attempt(async () => {
    const text = await $("file").files[0].text();
    const file = kept.attempt(() => JSON.parse(text), null);
    $("file").value = "";
    if (file?.assignment !== DATA.assignment || file.marker !== DATA.marker || !Array.isArray(file.marks)) {
      throw new Error(`That is not a file of ${DATA.marker}'s marks for ${DATA.assignment}.`);
    }
    const isNewer = (mark, { answer } = find(mark.key)) => answer && mark.marking && mark.time > (latest(answer)?.time ?? 0);
    const newer = file.marks.filter((mark) => isNewer(mark));
    newer.forEach(keep);
    await refresh();
    say(`${counted(newer.length, "mark")} loaded. Newer ones in this browser stay.`);
  });
