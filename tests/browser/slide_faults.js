// What is off the screen, overlaps or is too small to read, on every slide. Type is measured as if 1024 px wide.
(smallestType) => {
  const faults = [];
  Reveal.getSlides().forEach((slide, number) => {
    const report = (fault, text) => faults.push(`slide ${number + 1}: ${fault}: ${text.trim().slice(0, 40)}`);
    slide.style.display = "block";
    const top = slide.querySelector("h1, h2").getBoundingClientRect().bottom;
    const foot = Math.min(slide.querySelector("footer a").getBoundingClientRect().top, innerHeight);
    const isOutside = (box) => box.width && (box.left < 0 || box.right > innerWidth || box.top < top || box.bottom > foot);
    const items = slide.querySelector(".items");
    for (const element of items.querySelectorAll("*")) {
      if (!element.getClientRects().length) continue;
      const box = element.getBoundingClientRect();
      if (isOutside(box)) report("off the slide", element.alt ?? element.textContent);
      if (element.matches("img") && !(element.alt && element.naturalWidth && box.height > 100)) report("no picture", element.src);
      if (element.matches(".items > *, pre") && element.scrollWidth > element.clientWidth + 1) report("cut off", element.textContent);
      const type = parseFloat(getComputedStyle(element).fontSize) * element.currentCSSZoom * 1024 / 1280;
      if (element.matches("p, li, td, pre") && type < smallestType) report(`${type.toFixed(1)} px`, element.textContent);
    }
    const prose = items.cloneNode(true);
    prose.querySelectorAll("pre").forEach((listing) => listing.remove());
    if (/(?<![\w)])\$(?![a-z]{2})|\\[a-z]{2}|\*\*\w/.test(prose.textContent)) report("raw markup", prose.textContent); // R's pca$x is none.
    slide.style.display = "";
  });
  return [...new Set(faults)];
};
