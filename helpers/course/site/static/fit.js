// Carries what does not fit on a slide over to a new one. Only the browser knows how large its fonts are.
const SMALLEST_ZOOM = 0.84;
const WIDEST_FIGURE_BESIDE_TEXT = 700;
const FEW_LINES = 170;
const BREAK_POINTS = ":scope > :is(ul, ol) > li, :scope > p, tbody > tr, :scope > pre > .line";

const isTooTall = (items) => items.scrollHeight > items.clientHeight + 1;
const isTooWide = (item) => item.scrollWidth > item.clientWidth + 1;

function shrink(item, isTooLarge, smallest) {
  for (let zoom = Number(item.style.zoom || 1) - 0.04; isTooLarge() && zoom > smallest - 0.001; zoom -= 0.04) {
    item.style.zoom = zoom;
  }
}

// Breaks a formula that is wider than its slide before the last +, − or = that fits, as a book would.
function breakLine(formula) {
  const edge = formula.parentElement.getBoundingClientRect().right;
  const parts = [...formula.firstElementChild.children];
  const fits = (part) => part.getBoundingClientRect().right <= edge;
  if (!formula.firstElementChild.matches("mrow") || parts.every(fits)) return;
  const place = parts.findLastIndex((part) => /^[+−=]$/.test(part.textContent) && fits(part));
  if (place < 1) return;
  const rest = formula.insertAdjacentElement("afterend", formula.cloneNode(false));
  parts[place].setAttribute("form", "infix");
  rest.appendChild(formula.firstElementChild.cloneNode(false)).append(...parts.slice(place));
  breakLine(rest);
}

// Whether the items fit below each other or, failing that, as words beside a narrow figure.
function arrange(items) {
  items.classList.remove("beside");
  if (!isTooTall(items)) return true;
  const [figure, ...others] = items.querySelectorAll(":scope > .figure");
  if (!figure || others.length || figure.style.getPropertyValue("--width") > WIDEST_FIGURE_BESIDE_TEXT) return false;
  if (items.querySelector(":scope > :is(.code, .prose) > pre, :scope > * > p > .formulas")) return false;
  items.classList.add("beside");
  if (!isTooTall(items) && ![...items.children].some(isTooWide)) return true;
  items.classList.remove("beside");
  return false;
}

// Cuts a list, table or listing at the foot of the slide, and returns the rest.
function cut(item, items) {
  const foot = items.getBoundingClientRect().bottom - 14;
  const points = [...item.querySelectorAll(BREAK_POINTS)];
  const last = points.findIndex((point) => point.getBoundingClientRect().bottom > foot);
  if (last < 1) return null;
  const first = points[Math.min(last, Math.ceil(points.length / 2))];
  const parent = first.parentElement;
  const range = new Range();
  range.setStartBefore(first);
  range.setEndAfter(item.lastChild);
  const rest = item.cloneNode(false);
  rest.append(range.extractContents());
  const head = parent.closest("table")?.tHead;
  if (head) rest.querySelector("table").prepend(head.cloneNode(true));
  if (parent.matches("ol")) rest.querySelector("ol").start = parent.start + parent.children.length;
  return rest;
}

// Whether the items fit once the element has this class, which it keeps only if they do.
function fitsAs(element, name, items) {
  if (element.classList.contains(name)) return false;
  element.classList.add(name);
  if (arrange(items)) return true;
  element.classList.remove(name);
  return false;
}

// Fills the slide from the front of the queue.
function fill(items, queue) {
  while (queue.length) {
    const item = queue.shift();
    items.append(item);
    items.classList.remove("beside");
    shrink(item, () => isTooWide(item), 0.3);
    if (arrange(items)) continue;
    // A little less room is better than a slide with a few lines alone, before a figure or at the end.
    if (item.matches(".figure") && item.offsetTop < FEW_LINES && fitsAs(item, "squeezed", items)) continue;
    if (!queue.length && item.offsetHeight < FEW_LINES && fitsAs(items, "tight", items)) continue;

    const group = [item];
    while (group[0].previousElementSibling?.matches(".leads-on")) group.unshift(group[0].previousElementSibling);
    if (group[0].previousElementSibling) return putBack(group, items, queue);

    const zoom = item.style.zoom;
    if (!item.matches(".figure")) shrink(item, () => isTooTall(items), SMALLEST_ZOOM);
    if (!isTooTall(items)) continue;
    item.style.zoom = zoom;
    if (group.length > 1 && !item.matches(".prose")) return putBack([item], items, queue);
    const rest = cut(item, items);
    if (rest) return queue.unshift(rest);
    if (group.length > 1) return putBack([item], items, queue);
    shrink(item, () => isTooTall(items), 0.3);
  }
}

function putBack(group, items, queue) {
  group.forEach((item) => item.remove());
  queue.unshift(...group);
  arrange(items);
}

// A figure's labels are made for a notebook, so they are too small for a room below that size.
function isReduced(figure) {
  const { clientWidth, clientHeight } = figure.querySelector("img");
  const side = (name) => figure.style.getPropertyValue(name);
  return Math.min(clientWidth / side("--width"), clientHeight / side("--height")) < 0.99;
}

function isShrunk(items) {
  const isSmall = (item) => Number(item.style.zoom || 1) < 1 || (item.matches(".figure") && isReduced(item));
  return items.matches(".tight") || [...items.children].some(isSmall);
}

// Records what it had to do in `data-fit`, which `course site` reads.
function fitSlide(slide) {
  const items = slide.querySelector(".items");
  const queue = [...items.children];
  for (const figure of items.querySelectorAll(":scope > .figure")) figure.style.cssText = figure.firstElementChild.style.cssText;
  slide.style.display = "block";
  items.querySelectorAll(".formulas > math").forEach(breakLine);
  if (arrange(items) && !queue.some(isTooWide)) {
    if (isShrunk(items)) slide.dataset.fit = "shrunk";
    slide.style.display = "";
    return;
  }
  items.replaceChildren();
  const blank = slide.cloneNode(true);
  blank.removeAttribute("id");
  blank.dataset.fit = "continued";
  for (let page = slide; queue.length; ) {
    fill(page.querySelector(".items"), queue);
    if (page === slide) slide.dataset.fit = queue.length ? "split" : "shrunk";
    page.style.display = "";
    if (queue.length) page = page.insertAdjacentElement("afterend", blank.cloneNode(true));
  }
}
