// An assistant's store: the browser keeps each mark, and one file takes them to the instructor.

const STORAGE_FAILED = "This browser will not keep your marks. Download them before you close the page.";
const sentMarks = new Map();

const CLOCK_TOLERANCE_MS = 24 * 3600 * 1000;

// A mark is known by its time, and lists those that it replaces, so that no wrong clock can bring an old one back.
function newest(marks) {
  const current = marks.filter((mark) => !marks.some((other) => other.replaces?.includes(mark.time)));
  const isPossible = (mark) => mark.time <= Date.now() + CLOCK_TOLERANCE_MS;
  return current.sort((one, other) => isPossible(other) - isPossible(one) || other.time - one.time)[0];
}

// What the instructor has, what this page holds and what another tab has stored.
const versions = (answer) => [answer.sent, kept.get(`marks/${answer.key}`), sentMarks.get(answer.key)].filter(Boolean);
const latest = (answer) => newest(versions(answer));

const everyAnswer = () => DATA.questions.flatMap((question) => question.answers);
const everyMark = () => everyAnswer().map(latest).filter(Boolean);
const notDownloaded = () => everyMark().filter((mark) => mark.isOnlyHere);
const inRubric = (question, items) => items?.filter((id) => question.rubric.some((item) => item.id === id)) ?? null;

function keep(mark) {
  sentMarks.set(mark.key, mark);
  if (!kept.set(`marks/${mark.key}`, mark)) store.hasFailed = true;
}

function reviewFlagOf(question, answer, mark) {
  if (mark.fingerprint !== answer.fingerprint) return "This answer has changed since you marked it.";
  const hasUnknownItem = mark !== answer.sent && inRubric(question, mark.marking.items)?.length !== mark.marking.items?.length;
  if (mark.version !== question.version || hasUnknownItem) return "The rubric has changed since you marked this.";
  return mark.isSetAside ? "Set aside. If it stays so, the instructor will look at it." : "";
}

function withMark(question, answer) {
  const mark = latest(answer);
  const marking = mark ? workedOut(question, mark.marking) : UNMARKED;
  return { ...answer, marking, reviewFlag: mark ? reviewFlagOf(question, answer, mark) : "", by: "", shares: [], unseen: [] };
}

const store = {
  hasFailed: !kept.set("works", true),
  async start() {
    addEventListener("storage", (event) => event.key?.startsWith(`${kept.prefix}marks/`) && attempt(refresh));
    addEventListener("beforeunload", (event) => notDownloaded().length && event.preventDefault());
    if (!everyMark().length) $("keys").showModal();
  },
  async load() {
    const marked = (question) => ({ ...question, answers: question.answers.map((each) => withMark(question, each)) });
    return { questions: DATA.questions.map(marked), cases: [], news: [] };
  },
  loaded() {
    $("trouble").replaceChildren(...(this.hasFailed ? [element("p", {}, element("b", {}, "Not saved. "), STORAGE_FAILED)] : []));
    const waiting = notDownloaded().length;
    $("saved").textContent = waiting ? `${counted(waiting, "mark")} not downloaded` : "Nothing new to download";
  },
  isBusy: () => false,
  view: async ({ key }) => ({ ...DATA.views[key], related: DATA.views[key].related.map((place) => DATA.cells[place]) }),
  similarity: async (question) => question.similarity,
  preview: async (text) => previewOf(text),
  save(steps) {
    for (const { key, fingerprint, version, after, isSetAside, why } of steps) {
      const { question, answer } = find(key);
      const earlier = versions(answer);
      const replaces = [...new Set(earlier.flatMap((mark) => [...(mark.replaces ?? []), ...(mark.isOnlyHere ? [] : [mark.time])]))];
      // Later than the last even if the clock has been put back, and not the same in two browsers.
      const time = Math.max(Date.now(), ...earlier.map((mark) => mark.time + 1 + Math.floor(Math.random() * 100)));
      const [marking, offered] = [{ ...after, items: inRubric(question, after.items) }, question.rubric.map(({ id }) => id)];
      keep({ key, fingerprint, version, marking, isSetAside, why, time, replaces, offered, isOnlyHere: true });
    }
    this.loaded();
  },
  flush() {},
};

// This file has no program to set formulas, so it shows which parts of a comment are taken as code and as maths.
function previewOf(text) {
  const parts = [];
  let start = 0;
  for (const found of text.matchAll(new RegExp(DATA.codeOrMaths, "gms"))) {
    const { code, fence, inline, block, environment } = found.groups;
    const formula = inline ?? block ?? environment;
    parts.push(text.slice(start, found.index));
    if (formula) parts.push(element("var", { title: "The student sees this as a formula" }, formula));
    else if (fence) parts.push(element("pre", {}, code.replace(/^ *(```|~~~)([\w+-]* *\n)?|\n? *(```|~~~)$/g, "")));
    else if (code?.startsWith("`")) parts.push(element("code", {}, code.replace(/^`+|`+$/g, "")));
    else parts.push(code ? "$" : found[0]);
    start = found.index + found[0].length;
  }
  return [element("div", { className: "as-typed" }, ...parts, text.slice(start))];
}

actions.download = () => {
  notDownloaded().forEach((mark) => keep({ ...mark, isOnlyHere: false }));
  store.loaded();
  const { format, assignment, marker } = DATA;
  const marks = everyMark();
  const file = new Blob([JSON.stringify({ format, assignment, marker, marks })], { type: "application/json" });
  const download = `${assignment}-${marker}.json`;
  element("a", { href: URL.createObjectURL(file), download }).click();
  say(`${download} has ${counted(marks.length, "mark")}. Send it to the instructor.`);
};

actions.upload = () => ($("keys").close(), $("file").click());

$("file").onchange = () =>
  attempt(async () => {
    const text = await $("file").files[0].text();
    const file = kept.attempt(() => JSON.parse(text), null);
    $("file").value = "";
    if (file?.assignment !== DATA.assignment || file.marker !== DATA.marker || !Array.isArray(file.marks)) {
      throw new Error(`That is not a file of ${DATA.marker}'s marks for ${DATA.assignment}.`);
    }
    const isNewer = (mark, { answer } = find(mark.key)) => answer && mark.marking && newest([...versions(answer), mark]) === mark;
    const newer = file.marks.filter((mark) => isNewer(mark));
    newer.forEach(keep);
    await refresh();
    say(`${counted(newer.length, "mark")} loaded. Newer ones in this browser stay.`);
  });
