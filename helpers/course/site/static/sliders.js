// A slider swaps its figure for a frame that was drawn beforehand.
function wireSliders() {
  for (const input of document.querySelectorAll(".slider input")) {
    const frames = JSON.parse(input.dataset.frames);
    const figure = input.closest("figure");
    const image = figure.querySelector("img");
    const { src, alt } = image;
    const start = Number(input.defaultValue);
    const label = input.getAttribute("aria-label");
    let fetched;

    const show = () => {
      const [readout, address] = frames[input.value];
      const isStart = input.valueAsNumber === start;
      image.src = isStart ? src : address;
      image.alt = isStart ? alt : `The figure for ${label} ${readout}. For ${frames[start][0]} it was: ${alt}`;
      figure.querySelector("output").value = readout;
      input.setAttribute("aria-valuetext", readout);
    };
    input.addEventListener("input", () => {
      fetched ??= frames.map(([, address]) => Object.assign(new Image(), { src: address }));
      show();
    });
    input.disabled = false;
    show();
  }
}
