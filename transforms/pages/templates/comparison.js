"use strict";
// The buttons that step through what the filters leave: at first, the errors.
const STEPS = { previous: -1, next: 1 };
const stepButtons = document.querySelectorAll("#bar button");

function showProgress() {
  const shown = text.inOrder.filter((mark) => mark.shown && !text.isEcho(mark));
  const place = shown.findIndex((mark) => chosen && (mark === chosen || mark.twin === chosen)) + 1;
  document.getElementById("progress").value = `${place ? `${place} of ` : ""}${shown.length} shown in this document`;
  for (const button of stepButtons) button.ariaDisabled = String(!text.step(chosen, STEPS[button.dataset.action]));
}

for (const button of stepButtons) {
  button.addEventListener("click", () => {
    const target = text.step(chosen, STEPS[button.dataset.action]);
    if (target) choose(target);
    button.focus({ preventScroll: true });
  });
}
article.addEventListener("choice", showProgress);
document.getElementById("filters").addEventListener("change", showProgress);
follow();
