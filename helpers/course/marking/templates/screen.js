// Draws the state. Nothing here changes a mark.

const COMMENT_KEYS = "qwert";
const hasReview = typeof review !== "undefined";
// An empty line ends a paragraph, but not within a fenced block.
const PARAGRAPH = /[^\n](?:(?<=`)``[^]*?```|[^\n]|\n(?!\s*\n))*/g;
const paragraphs = (comment) => (comment.match(PARAGRAPH) ?? []).filter((each) => each.trim());
const waitsFor = (answer) => answer.shares.filter((share) => !share.sent).map((share) => share.marker);

// Keeps the place of somebody who goes through the buttons with Tab.
function redraw(box, buttons) {
  const focused = [...box.children].indexOf(document.activeElement);
  box.replaceChildren(...buttons);
  buttons[focused]?.focus();
}

function drawFrame() {
  const tab = (title, count, isCurrent, onclick, ...more) =>
    element("button", { type: "button", onclick, ariaPressed: isCurrent }, title, element("b", {}, count), ...more);
  const tabs = state.questions.map((question) => {
    const [value, max] = [question.answers.filter((answer) => !isOpen(answer)).length, question.answers.length];
    const title = element("span", { innerHTML: question.title });
    return tab(title, `${value}/${max}`, question === state.question, () => resume(question), element("progress", { max, value }));
  });
  if (hasReview) {
    const open = () => attempt(() => review.open());
    tabs.push(tab(element("span", {}, "Needs review"), state.cases.length, !state.question, open));
    $("review").hidden = Boolean(state.question);
    $("names").ariaPressed = state.showsNames;
    for (const id of ["blanks", "edit", "code"]) $(id).disabled = !state.question;
    const blanks = state.question ? unsettledBlanks(state.question).length : 0;
    $("blanks").lastChild.textContent = blanks ? `Blanks (${blanks})` : "Blanks";
  }
  $("tabs").replaceChildren(...tabs);
  $("marking").hidden = !state.question;
  $("code").ariaPressed = state.showsCode;
  $("undo").disabled = !state.undo.length;
}

function drawQuestion() {
  const { question } = state;
  for (const part of ["title", "model", "guidance"]) $(part).innerHTML = question[part];
  $("solution").hidden = !(question.model || question.guidance);
  $("out-of").textContent = number(question.outOf);
  $("list").replaceChildren(...question.answers.map((answer, place) => new Option(listed(answer, place), answer.key)));
  for (const id of ["question", "solution", "items"]) $(id).scrollTop = 0;
  drawPrompt(question);
}

function drawPrompt(source) {
  for (const part of ["prompt", "background"]) {
    if ($(part).source !== source[part]) $(part).innerHTML = $(part).source = source[part];
  }
  $("opening").hidden = !source.background;
}

function listed(answer, place) {
  const who = state.showsNames ? answer.name : `Answer ${place + 1} of ${state.question.answers.length}`;
  const points = answer.marking.points === null ? "" : counted(answer.marking.points, "point");
  return [who, points, answer.isBlank && "blank", answer.reviewFlag && "set aside"].filter(Boolean).join(" · ");
}

function drawView(view) {
  $("answer").innerHTML = view.html || '<p class="soft">Nothing written.</p>';
  const related = view.related.join("") || '<p class="soft">No code goes with this question.</p>';
  $("related").innerHTML = `<p class="label with-figure">${state.showsCode ? "Their related code" : "Their figures"}</p>${related}`;
  $("related").classList.toggle("figures-only", !state.showsCode);
  $("related").hidden = !state.showsCode && !$("related").querySelector("img");
  drawPrompt("prompt" in view ? view : state.question);
}

function drawEnd() {
  const open = state.question.answers.filter(isOpen);
  const lines = [
    [open.filter((answer) => answer.isBlank && !answer.reviewFlag), "blank. Press B to settle them together."],
    [open.filter((answer) => answer.reviewFlag), "set aside."],
    [open.filter((answer) => !answer.reviewFlag && waitsFor(answer).length), "with your assistants."],
  ].flatMap(([answers, words]) => (answers.length ? [`${counted(answers.length, "answer")}: ${words}`] : []));
  const onwards = whatIsLeft() ? "Enter goes on to what is left." : hasReview ? "" : "Download your marks, and send the file.";
  const heading = element("b", {}, open.length ? "This is the end of the question." : "This question is marked.");
  $("answer").replaceChildren(note("full", heading, ...[...lines, onwards].map((line) => element("p", {}, line))));
  $("related").hidden = true;
}

function drawMark() {
  const { question, answer } = state;
  const marking = answer?.marking ?? UNMARKED;
  const place = question.answers.indexOf(answer);
  $("list").selectedIndex = place;
  if (answer) $("list").options[place].text = listed(answer, place);
  redraw($("items"), question.rubric.map((item, at) => itemButton(item, at, marking)));
  if (!question.rubric.length) $("items").append(element("p", { className: "soft" }, "This question has no rubric. A digit gives so many points."));
  if ($("comment").value !== marking.comment) $("comment").value = marking.comment;
  $("points").value = marking.points ?? "";
  for (const id of ["points", "comment", "aside"]) $(id).disabled = !answer;
  $("aside").lastChild.textContent = answer?.reviewFlag ? "Settle" : "Set aside";
  $("adjusted").textContent = adjusted(question, marking);
  $("notes").replaceChildren(...(answer ? notesOn(question, answer) : []));
  drawComments(question, marking);
  drawPreview(marking.comment);
  drawFrame();
}

// Only a comment with code or maths looks different to the student.
async function drawPreview(comment) {
  const box = $("preview");
  if (box.source === comment) return;
  box.source = comment;
  const parts = /[`$~\\]/.test(comment) ? await store.preview(comment).catch(() => []) : [];
  if (box.source === comment) box.replaceChildren(...parts);
}

function itemButton(item, place, marking) {
  const ariaPressed = Boolean(marking.items?.includes(item.id));
  const properties = { type: "button", className: item.points < 0 ? "none" : "full", ariaPressed, disabled: !state.answer };
  const key = place < 9 ? [element("kbd", {}, place + 1)] : [];
  const points = element("b", {}, (item.points > 0 ? "+" : "") + number(item.points));
  const onclick = () => actions.digit(place + 1);
  return element("button", { ...properties, onclick }, ...key, element("span", { innerHTML: item.html }), points);
}

function adjusted(question, marking) {
  if (marking.adjustment) return `Adjusted by ${marking.adjustment > 0 ? "+" : ""}${number(marking.adjustment)}.`;
  const isOutright = question.rubric.length && !marking.items && marking.points !== null;
  return isOutright ? "These points were given without the rubric. A tick replaces them." : "";
}

function notesOn(question, answer) {
  const notes = answer.reviewFlag ? [note("needs-review", answer.reviewFlag)] : [];
  const differs = (share) => share.sent && (answer.reviewFlag || !judgesAs(share.sent, answer.marking));
  for (const share of answer.shares.filter(differs)) notes.push(note("remark", gave(question, share)));
  const unseen = question.rubric.flatMap((item, place) => (answer.unseen.includes(item.id) ? [place + 1] : []));
  if (unseen.length) notes.push(note("remark", `Added to the rubric since this mark: item ${unseen.join(", ")}.`));
  if (waitsFor(answer).length) notes.push(note("remark", `Assigned to ${waitsFor(answer).join(" and ")}.`));
  if (answer.automatic !== null && answer.marking.points === null) {
    notes.push(note("unanswered", `The grader found the answer cell empty, and gave ${number(answer.automatic)}. Your mark replaces that.`));
  }
  return notes;
}

// A comment is saved by being used. Each keeps its place, and so its key, while the page is open.
const savedComments = new Map();

function commentsFor(question) {
  const isTyping = document.activeElement === $("comment");
  const uses = new Map();
  for (const answer of question.answers.filter((each) => each.marking.comment && !(isTyping && each === state.answer))) {
    for (const text of paragraphs(answer.marking.comment)) uses.set(text, (uses.get(text) ?? 0) + 1);
  }
  const commonest = [...uses.keys()].sort((one, other) => uses.get(other) - uses.get(one));
  const saved = savedComments.get(question.id) ?? [];
  for (const text of commonest.filter((each) => !saved.includes(each))) {
    saved[saved.includes("") ? saved.indexOf("") : saved.length] = text;
  }
  return savedComments.set(question.id, saved).get(question.id);
}

// A paragraph that was typed over, and that no answer has any more, leaves its key to the next new one.
function forgetCorrected(question, before) {
  const used = question.answers.flatMap((answer) => paragraphs(answer.marking.comment));
  const gone = paragraphs(before).filter((text) => !used.includes(text));
  savedComments.set(question.id, (savedComments.get(question.id) ?? []).map((text) => (gone.includes(text) ? "" : text)));
}

function drawComments(question, marking) {
  const button = (text, place) => {
    const key = COMMENT_KEYS[place] ? [element("kbd", {}, COMMENT_KEYS[place].toUpperCase())] : [];
    const ariaPressed = paragraphs(marking.comment).includes(text);
    const properties = { type: "button", title: text, hidden: !text, ariaPressed, onclick: () => actions.reuse(place) };
    // Without this, the comment box would lose the focus and these buttons be redrawn in mid-click.
    properties.onmousedown = (event) => event.preventDefault();
    return element("button", properties, ...key, element("span", {}, text));
  };
  redraw($("comments"), commentsFor(question).map(button));
}
