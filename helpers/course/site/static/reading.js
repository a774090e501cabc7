// The width of a printed page, in letters of the text's size.
const PAGE_EMS = 48;

wireSliders();

// On a phone, a figure fits the screen until it is enlarged. Then it scrolls sideways.
for (const figure of document.querySelectorAll(".figure")) {
  const button = Object.assign(document.createElement("button"), { className: "enlarge", textContent: "Enlarge" });
  button.onclick = figure.querySelector("img").onclick = () => {
    button.textContent = figure.classList.toggle("enlarged") ? "Fit to the screen" : "Enlarge";
  };
  figure.append(button);
}

// The arrow keys choose as they move, so an answer is marked only when it is submitted.
for (const form of document.querySelectorAll(".quiz form")) {
  const status = form.querySelector("[role=status]");
  form.onchange = () => status.replaceChildren();
  form.onsubmit = (event) => {
    event.preventDefault();
    const verdict = form.querySelectorAll("template")[form.elements.answer.value];
    status.replaceChildren(verdict?.content.cloneNode(true) ?? "Choose an answer first.");
    status.scrollIntoView({ block: "nearest" });
  };
}

// Paper can neither unfold an answer nor scroll a wide table.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".answer details:not([open]), .result:not([open])");
  closed.forEach((answer) => (answer.open = true));
  addEventListener("afterprint", () => closed.forEach((answer) => (answer.open = false)), { once: true });
  const em = parseFloat(getComputedStyle(document.body).fontSize);
  for (const block of document.querySelectorAll(".prose, .output, .answer")) {
    if (block.scrollWidth <= block.clientWidth) continue;
    block.style.setProperty("--print-zoom", Math.min(1, (PAGE_EMS * em) / block.scrollWidth));
  }
});
