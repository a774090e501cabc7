const onSlide = (selector) => Reveal.getCurrentSlide().querySelector(selector);

// An answer waits for a key press instead of a click.
function unfold(answer) {
  answer.querySelector("summary")?.remove();
  answer.replaceWith(...answer.childNodes);
}

function finish(slide) {
  const first = slide.querySelector(".items > *");
  const opening = first?.matches(".answer") && slide.dataset.fit !== "continued" ? undefined : first?.dataset.step;
  for (const item of slide.querySelectorAll("[data-step]")) {
    if (item.dataset.step === opening) continue;
    item.classList.add("fragment");
    item.dataset.fragmentIndex = item.dataset.step;
  }
}

function nudge(steps) {
  const slider = onSlide(".slider input");
  slider.stepUp(steps);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

// Keeps the sliders and the unfolded code the same on the projector and in the speaker's window, which shows two more
// copies of this page. A slider that is repeated on a later slide keeps its value too.
function keepInStep() {
  const sliders = [...document.querySelectorAll(".slider input")];
  const listings = [...document.querySelectorAll("footer details")];
  const projector = location.search.includes("receiver") && parent.opener;
  const others = new Set(projector ? [projector] : []);
  const state = () => JSON.stringify({ values: sliders.map((s) => s.value), open: listings.map((l) => l.open) });
  const send = (controls) => others.forEach((other) => other.postMessage(`{"controls": ${controls}}`, "*"));
  let shared = state();
  const share = () => shared !== state() && send((shared = state()));
  const set = (slider, value) => {
    if (slider.value === value) return;
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
  };

  addEventListener("input", ({ target }) => {
    sliders.filter((s) => s.dataset.frames === target.dataset.frames).forEach((s) => set(s, target.value));
    share();
  });
  addEventListener("toggle", share, true);
  addEventListener("message", ({ data, source }) => {
    if (!String(data).startsWith('{"controls"')) return;
    const { controls } = JSON.parse(data);
    others.add(source);
    if (!controls) return send(state());
    sliders.forEach((slider, place) => set(slider, controls.values[place]));
    listings.forEach((listing, place) => (listing.open = controls.open[place]));
    shared = state();
  });
  send(null); // Asks the projector for its state.
}

// A slider that has the focus takes the arrow keys, but a presenter's clicker must still turn the page.
function leaveSlider(event) {
  if (event.target.matches?.(".slider input") && [" ", "PageDown", "PageUp", "Escape", undefined].includes(event.key)) {
    event.target.blur();
  }
}

async function present() {
  const pictures = [...document.querySelectorAll("img:not([height])")].map((image) => image.decode());
  await Promise.allSettled([...[...document.fonts].map((font) => font.load()), ...pictures]);
  document.querySelectorAll(".items > .answer > details").forEach(unfold);
  document.querySelectorAll(".slides > section").forEach(fitSlide);
  document.body.dataset.fitted = "";
  document.querySelectorAll(".slides > section").forEach(finish);
  wireSliders();
  keepInStep();
  addEventListener("keydown", leaveSlider, true);
  addEventListener("pointerup", leaveSlider);

  await Reveal.initialize({
    width: 1280, height: 800, margin: 0, minScale: 0.1, maxScale: 4, center: false, scrollActivationWidth: null,
    hash: true, slideNumber: "c/t", controls: false, transition: "none", navigationMode: "linear",
    pdfSeparateFragments: false, plugins: [RevealNotes],
  });
  Reveal.addKeyBinding({ keyCode: 38, key: "↑", description: "Raise the slider" }, () => (onSlide(".slider") ? nudge(1) : Reveal.prev()));
  Reveal.addKeyBinding({ keyCode: 40, key: "↓", description: "Lower the slider" }, () => (onSlide(".slider") ? nudge(-1) : Reveal.next()));
  Reveal.addKeyBinding({ keyCode: 67, key: "C", description: "Fold or unfold the code" }, () =>
    onSlide("footer details")?.toggleAttribute("open"),
  );
}

present();
