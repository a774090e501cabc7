// What the keys do.

const AHEAD = 4;
const QUIET_MS = { ticking: 500, typing: 2000 };
const SET_ASIDE = "Set aside for a second look.";
const views = new Map();
let arrival = {};

async function attempt(work) {
  try {
    await work();
  } catch (error) {
    say(error.message);
  }
}

// Loading

async function refresh({ atOnce = false } = {}) {
  const edits = state.edits;
  const { questions, cases, news } = await store.load();
  if (news.length) say(news.join(" "));
  if ($("order").value === "similarity") await Promise.all(questions.map(putInOrder));
  // What was read is older than what the page has done since.
  if (!atOnce && (store.isBusy() || edits !== state.edits)) return false;
  const { question, answer } = state;
  const isFirst = !state.isLoaded;
  Object.assign(state, { questions, cases, isLoaded: true });
  views.clear();
  store.loaded();
  const same = questions.find((each) => each.id === (isFirst ? kept.get("place")?.question : question?.id));
  if (same && !isFirst) go(same, same.answers.find((each) => each.key === answer?.key) ?? null);
  else if (questions.length && (isFirst || question)) resume(same?.answers.some(isOpen) ? same : (whatIsLeft()?.question ?? questions[0]));
  else await review.show(review.current?.key);
  return true;
}

async function putInOrder(question) {
  const keys = $("order").value === "similarity" ? await store.similarity(question) : question.answers.map(({ key }) => key).sort();
  const places = new Map(keys.map((key, place) => [key, place]));
  question.answers.sort((one, other) => places.get(one.key) - places.get(other.key));
}

function viewOf(answer) {
  if (!views.has(answer.key)) {
    const view = store.view(answer);
    views.set(answer.key, view);
    view.catch(() => views.delete(answer.key));
    if (views.size > 50) views.delete(views.keys().next().value);
  }
  return views.get(answer.key);
}

// Moving

const isFresh = (answer) => isOpen(answer) && !answer.reviewFlag && !answer.isBlank && !waitsFor(answer).length;

function following({ answers }, answer) {
  const place = answers.indexOf(answer);
  return [...answers.slice(place + 1), ...answers.slice(0, Math.max(place, 0))];
}

// Enter stays among answers of one kind: those that are new, those set aside, or those assigned to assistants.
function upcoming(question, answer) {
  const isAside = (each) => Boolean(each.reviewFlag);
  const isAssigned = (each) => isOpen(each) && !each.reviewFlag && waitsFor(each).length > 0;
  const kind = !answer ? isFresh : arrival.reviewFlag ? isAside : arrival.isAssigned ? isAssigned : isFresh;
  const later = following(question, answer);
  return [later.filter(kind), later.filter(isFresh)].find((answers) => answers.length) ?? [];
}

function whatIsLeft() {
  const place = Math.max(state.questions.indexOf(state.question), 0);
  const questions = [...state.questions.slice(place), ...state.questions.slice(0, place)];
  for (const kind of [isFresh, (answer) => answer.reviewFlag, isOpen]) {
    const question = questions.find((each) => each.answers.some(kind));
    if (question) return { question, answer: question.answers.find(kind) };
  }
}

function resume(question) {
  const last = question.answers.find((answer) => answer.key === kept.get("place")?.answer);
  const answers = [...(last ? [last] : []), ...following(question, last)];
  go(question, answers.find(isFresh) ?? answers.find((answer) => answer.reviewFlag) ?? answers.find(isOpen) ?? answers[0]);
}

function go(question, answer) {
  const isOther = answer?.key !== state.answer?.key;
  const isNewQuestion = question !== state.question;
  Object.assign(state, { question, answer });
  if (isOther) {
    store.flush();
    arrival = { reviewFlag: answer?.reviewFlag, isAssigned: answer && waitsFor(answer).length > 0 };
    state.shown = null;
    $("why").value = "";
    $("answer").replaceChildren();
    delete $("answer").dataset.key;
    $("related").replaceChildren();
    $("reason").hidden = !answer || answer.marking.points === null;
    $("work").scrollTop = $("items").scrollTop = 0;
  }
  if (isNewQuestion) drawQuestion();
  drawMark();
  if (!answer) return drawEnd();
  kept.set("place", { question: question.id, answer: answer.key });
  attempt(async () => {
    const view = await viewOf(answer);
    if (answer !== state.answer) return;
    if (state.shown && state.shown.fingerprint !== view.fingerprint) say("This answer has just changed.");
    answer.fingerprint = view.fingerprint;
    state.shown = { key: answer.key, fingerprint: view.fingerprint };
    drawView(view);
    $("answer").dataset.key = answer.key;
    [...upcoming(question, answer).slice(0, AHEAD), ...following(question, answer).slice(0, 1)].forEach(viewOf);
  });
}

// Changing. Each change is [answer, marking, whether it is set aside].

function apply(question, changes, { delay = QUIET_MS.ticking, why = "", asBlank = false } = {}) {
  const steps = changes.map(([answer, marking, isSetAside]) => {
    const { key, fingerprint } = answer;
    const [before, after, wasSetAside] = [answer.marking, workedOut(question, marking), Boolean(answer.reviewFlag)];
    Object.assign(answer, { marking: after, reviewFlag: isSetAside ? answer.reviewFlag || SET_ASIDE : "" });
    return { key, fingerprint, version: question.version, before, after, wasSetAside, isSetAside, why, asBlank };
  });
  state.edits += 1;
  store.save(steps, delay);
  if (question === state.question && steps.length > 1) drawQuestion();
  return steps;
}

function change(question, changes, options = {}) {
  let steps = apply(question, changes, options);
  const last = state.undo.at(-1);
  if (options.typing && last?.typing === options.typing) steps = [{ ...state.undo.pop().steps[0], after: steps[0].after }];
  state.undo.push({ steps, typing: options.typing, run: () => takeBack(steps) });
  if (state.question) drawMark();
}

function takeBack(steps) {
  const places = steps.map(({ key }) => find(key));
  if (places.some(({ answer }, at) => !answer || !judgesAs(answer.marking, steps[at].after))) {
    throw new Refusal("That mark has been changed elsewhere since, so the step is not undone.");
  }
  const [{ question, answer }] = places;
  apply(question, steps.map((step, at) => [places[at].answer, step.before, step.wasSetAside]), { why: "Undone" });
  go(question, answer);
  say("Undone.");
}

// No key may mark an answer that is not on the screen yet.
function mark(parts, options = {}) {
  const { question, answer } = state;
  if (!answer) return;
  if (state.shown?.key !== answer.key || state.shown.fingerprint !== answer.fingerprint) return drawMark(), say("The answer is not on the screen yet, so nothing was marked.");
  const marking = { ...answer.marking, ...parts };
  // A new judgement is the second look that the answer was waiting for.
  const settles = arrival.reviewFlag && !arrival.isKept && ("items" in parts || "points" in parts || "adjustment" in parts);
  const isSetAside = options.isSetAside ?? (Boolean(answer.reviewFlag) && !settles);
  say("");
  change(question, [[answer, marking, isSetAside]], { why: $("why").value, ...options });
}

function givePoints(points) {
  const { question, answer } = state;
  if (!answer) return;
  if (!(points >= 0 && points <= question.outOf)) return drawMark(), say(`Give a number from 0 to ${number(question.outOf)}.`);
  const { items } = answer.marking;
  mark(items ? { adjustment: rounded(points - total(question, items)) } : { points: rounded(points) });
}

function adjust(by) {
  givePoints(Math.min(Math.max((state.answer?.marking.points ?? 0) + by, 0), state.question.outOf));
}

const toggled = (list, member) => (list.includes(member) ? list.filter((each) => each !== member) : [...list, member]);
const focusOn = (id) => () => ($(id).focus(), $(id).tagName === "INPUT" && $(id).select());
// With Shift, the panels beside the answer scroll.
const scroller = (by) => (event) => {
  const panels = state.question ? [["work"], ["question", "solution", "items"]] : [["exercises"], ["reasons"]];
  for (const id of panels[Number(event.shiftKey)]) $(id).scrollBy(0, by);
};

function step(by) {
  if (!state.question) return review.step(by);
  const { answers } = state.question;
  const place = state.answer ? answers.indexOf(state.answer) + by : by < 0 ? -1 : 0;
  go(state.question, answers.at(place % answers.length));
}

function turn(by) {
  const tabs = [...$("tabs").children];
  tabs.at((tabs.findIndex((tab) => tab.ariaPressed === "true") + by) % tabs.length).click();
}

Object.assign(actions, {
  digit(digit) {
    const { rubric } = state.question;
    if (!rubric.length) givePoints(digit);
    else if (!digit) mark({ items: [], adjustment: 0 });
    else if (rubric[digit - 1]) mark({ items: toggled(state.answer?.marking.items ?? [], rubric[digit - 1].id).sort() });
    $("items").children[digit - 1]?.scrollIntoView({ block: "nearest" });
  },
  all() {
    const { question } = state;
    const items = question.rubric.filter((item) => item.points > 0).map((item) => item.id);
    const adjustment = rounded(Math.max(question.outOf - total(question, items), 0));
    mark(question.rubric.length ? { items: items.sort(), adjustment } : { points: question.outOf });
  },
  clear: () => mark({ points: null, items: null, adjustment: 0 }),
  aside() {
    arrival.isKept = true;
    mark({}, { isSetAside: !state.answer?.reviewFlag });
  },
  reuse(place) {
    const text = commentsFor(state.question)[place];
    if (text && state.answer) mark({ comment: toggled(paragraphs(state.answer.marking.comment), text).join("\n\n") });
  },
  next() {
    const { question, answer } = state;
    if (answer) return go(question, upcoming(question, answer)[0] ?? null);
    const left = whatIsLeft();
    if (left) go(left.question, left.answer);
  },
  async undo() {
    const last = state.undo.pop();
    try {
      await (last ? last.run() : say("There is nothing to undo."));
    } catch (error) {
      if (!(error instanceof Refusal)) state.undo.push(last);
      throw error;
    } finally {
      drawFrame();
    }
  },
  code() {
    state.showsCode = !state.showsCode;
    go(state.question, state.answer);
  },
  names() {
    state.showsNames = !state.showsNames;
    views.clear();
    if (!state.question) return review.show(review.current?.key);
    drawQuestion();
    go(state.question, state.answer);
  },
  async order() {
    kept.set("order", $("order").value);
    await Promise.all(state.questions.map(putInOrder));
    drawQuestion();
    go(state.question, state.answer);
  },
  help: () => $("keys").showModal(),
});

const EVERYWHERE = {
  u: actions.undo,
  "?": actions.help,
  "[": () => turn(-1),
  "]": () => turn(1),
  arrowleft: () => step(-1),
  arrowright: () => step(1),
  arrowup: scroller(-120),
  arrowdown: scroller(120),
  ...(hasReview ? { n: actions.names, h: actions.history } : {}),
};
const IN_REVIEW = { ...EVERYWHERE, a: actions.accept, y: focusOn("review-why"), g: focusOn("cases"), enter: () => step(1) };
const IN_MARKING = {
  ...EVERYWHERE,
  ...Object.fromEntries([...COMMENT_KEYS].map((key, place) => [key, () => actions.reuse(place)])),
  enter: actions.next,
  a: actions.all,
  x: actions.clear,
  s: actions.aside,
  v: actions.code,
  b: actions.blanks,
  m: actions.edit,
  c: focusOn("comment"),
  p: focusOn("points"),
  y: focusOn("why"),
  g: focusOn("list"),
  o: () => (($("order").selectedIndex = 1 - $("order").selectedIndex), actions.order()),
  "+": () => adjust(0.5),
  "=": () => adjust(0.5),
  "-": () => adjust(-0.5),
};

function commandFor(event) {
  const key = event.key.toLowerCase();
  // AltGr, which some keyboards need for [ and ], comes as Ctrl and Alt.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) return key === "z" ? actions.undo : null;
  if (event.altKey && key.startsWith("arrow")) return null;
  if (event.repeat && !key.startsWith("arrow")) return null;
  if (!state.question) return IN_REVIEW[key];
  // On a French keyboard the top row gives digits only with Shift.
  const digit = /^\d$/.exec(key) ?? /^Digit(\d)$/.exec(event.code);
  return IN_MARKING[key] ?? (digit && (() => actions.digit(Number(digit.at(-1)))));
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (document.querySelector("dialog[open]") || event.isComposing || !state.isLoaded) return;
  if (target.matches("input, textarea, select")) {
    const movesOn = key === "Enter" && (event.ctrlKey || event.metaKey);
    if (key === "Escape" || movesOn || (key === "Enter" && !target.matches("textarea"))) {
      event.preventDefault();
      target.blur();
    }
    if (movesOn && state.question) actions.next();
    return;
  }
  const command = commandFor(event);
  // Enter still works the control that Tab has reached.
  if (!command || (key === "Enter" && target.matches("button, summary, a"))) return;
  event.preventDefault();
  attempt(() => command(event));
});

document.addEventListener("click", ({ target, detail }) => {
  const control = target.closest("button, summary");
  if (detail) control?.blur(); // After a click of the mouse, Enter moves on.
  if (control?.dataset.action) attempt(actions[control.dataset.action]);
  if (control?.hasAttribute("data-close")) control.closest("dialog").close();
});

let typing = 0;
let commentBefore = "";
$("comment").onfocus = () => {
  typing += 1;
  commentBefore = $("comment").value;
};
$("comment").oninput = () => mark({ comment: $("comment").value }, { delay: QUIET_MS.typing, typing });
$("comment").onblur = () => {
  store.flush();
  if (!state.answer) return;
  forgetCorrected(state.question, commentBefore);
  drawComments(state.question, state.answer.marking);
};
$("points").onchange = () => ($("points").value.trim() ? givePoints(typedNumber($("points").value)) : actions.clear());
$("why").onchange = () => mark({});
$("order").onchange = () => ($("order").blur(), attempt(actions.order));
// Typing in the list looks for a name, and Enter then leaves it. A choice with the mouse leaves it at once.
$("list").onpointerdown = () => ($("list").byMouse = true);
$("list").onblur = () => ($("list").byMouse = false);
$("list").onchange = () => {
  go(state.question, find($("list").value).answer);
  if ($("list").byMouse) $("list").blur();
};
$("order").value = kept.get("order") ?? "shuffled";

store
  .start()
  .then(() => refresh({ atOnce: true }))
  .catch((error) => $("trouble").append(element("p", {}, error.message)));
