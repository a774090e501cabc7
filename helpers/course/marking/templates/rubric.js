// Editing the rubric, and settling the blank answers.

let editing = null;

function draft({ id, points, text }) {
  const row = element(
    "div",
    { className: "bar", oninput: drawSum },
    element("input", { value: points, inputMode: "decimal", ariaLabel: "The item's points" }),
    element("textarea", { value: text, rows: 2, maxLength: 2000, ariaLabel: "The item's words" }),
    element("button", { type: "button", onclick: () => (row.remove(), drawSum()) }, "Delete"),
  );
  row.dataset.id = id;
  return row;
}

function drafted() {
  return [...$("drafts").children].map(({ dataset, children: [points, words] }) => ({
    id: dataset.id,
    points: typedNumber(points.value),
    text: words.value,
  }));
}

function drawSum() {
  const rubric = drafted();
  const best = rubric.filter((item) => item.points > 0).reduce((sum, item) => sum + item.points, 0);
  const outOf = number(editing.outOf);
  const deducts = rubric.length && !best;
  $("sum").textContent = deducts ? `Deductions start from ${outOf}.` : `The items give ${number(best)} of ${outOf}.`;
}

async function setRubric(question, items, revisit) {
  await store.settled();
  const { said } = await ask("rubric", { question: question.id, version: question.version, items, revisit });
  await refresh({ atOnce: true });
  say(said);
}

const questionNow = ({ id }) => state.questions.find((each) => each.id === id);

actions.edit = () => {
  if (!(editing = state.question)) return;
  $("drafts").replaceChildren(...editing.rubric.map(draft));
  $("revisit").checked = false;
  $("editor-trouble").textContent = "";
  drawSum();
  $("editor").showModal();
};

actions.addItem = () => {
  $("drafts").append(draft({ id: "", points: 1, text: "" }));
  $("drafts").lastChild.children[1].focus();
  $("revisit").checked = true; // Answers that were marked earlier must have their chance to earn it.
  drawSum();
};

actions.applyRubric = async () => {
  const before = editing;
  const wasSettled = new Set(before.answers.filter((answer) => !answer.reviewFlag).map((answer) => answer.key));
  $("apply").disabled = true;
  $("editor-trouble").textContent = "";
  try {
    if (drafted().some((item) => Number.isNaN(item.points))) throw new Error("Every item needs a number of points.");
    await setRubric(before, drafted(), $("revisit").checked);
  } catch (error) {
    $("editor-trouble").textContent = `Not saved. ${error.message}`;
    return attempt(refresh);
  } finally {
    $("apply").disabled = false;
  }
  $("editor").close();
  const after = questionNow(before);
  const setAside = after.answers.filter((answer) => answer.reviewFlag && wasSettled.has(answer.key));
  state.undo.push({
    async run() {
      await setRubric(after, before.rubric, false);
      const settled = setAside.map(({ key }) => find(key).answer).map((answer) => [answer, answer.marking, false]);
      if (settled.length) apply(questionNow(before), settled, { why: "Undone" });
    },
  });
};

const unsettledBlanks = (question) =>
  question.answers.filter((answer) => answer.isBlank && answer.marking.points === null && !answer.reviewFlag);

actions.blanks = () => {
  const blanks = state.question ? unsettledBlanks(state.question) : [];
  if (!blanks.length) return say("No blank answer is left to settle.");
  const texts = new Map();
  for (const { blankText } of blanks) texts.set(blankText.trim(), (texts.get(blankText.trim()) ?? 0) + 1);
  const line = ([text, count]) => element("li", {}, `${counted(count, "answer")}: ${text ? `“${text}”` : "nothing written"}`);
  $("blank-texts").replaceChildren(...[...texts].map(line));
  $("settle").textContent = `Give 0 to ${counted(blanks.length, "answer")}`;
  $("settling").showModal();
  actions.settle = () => {
    const nothing = (answer) => [answer, { ...UNMARKED, points: 0, comment: answer.marking.comment }, false];
    change(state.question, unsettledBlanks(state.question).map(nothing), { asBlank: true, delay: 0 });
    $("settling").close();
    if (!state.answer || !isOpen(state.answer)) actions.next();
    say(`${counted(blanks.length, "blank answer")} settled.`);
  };
};
