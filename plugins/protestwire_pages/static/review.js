// Each key presses the button or link that names it.
let isLeaving = false;

document.querySelector("#asked")?.scrollIntoView({ block: "nearest" });
addEventListener("pageshow", () => (isLeaving = false));
addEventListener("submit", (event) => {
  if (isLeaving) event.preventDefault();
  isLeaving = true;
});
addEventListener("keydown", (event) => {
  // A held or hurried key must not answer for a sentence that nobody has read.
  if (isLeaving || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (control) {
    event.preventDefault();
    control.click();
  }
});
