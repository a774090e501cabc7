// What the other scripts share. They are joined into one, in the order that views.py gives.
"use strict";

const $ = (id) => document.getElementById(id);
const DATA = JSON.parse($("data").textContent);
const UNMARKED = { points: null, items: null, adjustment: 0, comment: "" };
const actions = {};
const state = {
  questions: [],
  cases: [],
  question: null, // none on the review list
  answer: null, // none at the end of a question
  shown: null, // the answer whose text is on the screen
  showsNames: false,
  showsCode: false,
  undo: [],
  edits: 0,
};

// Trying again would not help.
class Refusal extends Error {}

// Strings among the children stay text. Only HTML that the server made safe is given as `innerHTML`.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const note = (tone, ...children) => element("div", { className: `note ${tone}` }, ...children);
const rounded = (value) => Math.round(value * 1e4) / 1e4;
const number = (value) => String(rounded(value)).replace("-", "−");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const say = (text) => ($("said").textContent = text);

function typedNumber(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[-+]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

// As GradedCell does in the gradebook, which has the last word.
function total(question, items) {
  const { rubric, outOf } = question;
  const start = rubric.length && rubric.every((item) => item.points <= 0) ? outOf : 0;
  return rubric.reduce((sum, item) => sum + (items.includes(item.id) ? item.points : 0), start);
}

function workedOut(question, marking) {
  if (!marking.items) return marking;
  const points = Math.min(Math.max(total(question, marking.items) + marking.adjustment, 0), question.outOf);
  return { ...marking, points: rounded(points) };
}

function judgesAs(one, other) {
  const judgement = (each) => JSON.stringify([each.items ?? each.points, each.adjustment, each.comment]);
  return judgement(one) === judgement(other);
}

function described(question, marking) {
  const ticked = question.rubric.flatMap((item, place) => (marking.items?.includes(item.id) ? [place + 1] : []));
  const points = marking.points === null ? "no mark" : counted(marking.points, "point");
  return points + (ticked.length ? ` (items ${ticked.join(", ")})` : "") + (marking.comment && `, “${marking.comment}”`);
}

const gave = (question, { marker, sent }) => `${marker} gave ${described(question, sent)}`;

const isMarked = (answer) => answer.marking.points !== null || (answer.isBlank && answer.automatic !== null);
const isOpen = (answer) => Boolean(answer.reviewFlag) || !isMarked(answer);

function find(key) {
  for (const question of state.questions) {
    const answer = question.answers.find((each) => each.key === key);
    if (answer) return { question, answer };
  }
  return {};
}

// The browser's storage, which may be full or forbidden.
const kept = {
  prefix: `pca-course/${DATA.assignment}/${DATA.marker ?? ""}/`,
  attempt(work, otherwise) {
    try {
      return work();
    } catch {
      return otherwise;
    }
  },
  get: (name) => kept.attempt(() => JSON.parse(localStorage.getItem(kept.prefix + name)), null),
  set: (name, value) => kept.attempt(() => !localStorage.setItem(kept.prefix + name, JSON.stringify(value)), false),
  remove: (name) => kept.attempt(() => localStorage.removeItem(kept.prefix + name)),
  all(folder) {
    const names = kept.attempt(() => Object.keys(localStorage), []).filter((name) => name.startsWith(kept.prefix + folder));
    return names.sort().map((name) => kept.get(name.slice(kept.prefix.length)));
  },
};
