wireSliders();

// Paper cannot unfold an answer.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll(".answer details:not([open])");
  closed.forEach((answer) => (answer.open = true));
  addEventListener("afterprint", () => closed.forEach((answer) => (answer.open = false)), { once: true });
});
