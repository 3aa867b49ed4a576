// Keys, and guards against losing or repeating a change, for the pages that correct events.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const cards = all(".told");
const openPanel = () => document.querySelector("details.panel[open]");
let isLeaving = false;

function choose(card, scrolls = true) {
  if (!card || refusesToLoseTyping()) return;
  if (!card.contains(openPanel())) close(openPanel());
  cards.forEach((each) => each.toggleAttribute("aria-current", each === card));
  const own = card.dataset.sentences.split(" ");
  all("[data-sentence]").forEach((each) => each.classList.toggle("chosen", own.includes(each.dataset.sentence)));
  if (!scrolls) return;
  card.scrollIntoView({ block: "nearest" });
  document.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function close(panel) {
  if (!panel) return;
  all("form", panel).forEach((form) => form.reset());
  panel.open = false;
}

function refusesToLoseTyping(except) {
  const form = all("form[data-typed]").find((each) => each !== except);
  if (form) {
    const warning = form.querySelector(".unsaved");
    warning.hidden = false;
    form.closest("details")?.setAttribute("open", "");
    warning.scrollIntoView({ block: "nearest" });
  }
  return Boolean(form);
}

// Those of an open panel come first, then the chosen event's, then the page's.
function controlFor(key) {
  const panel = openPanel();
  const scope = (control) => (control.matches("summary") ? control.parentElement : control).parentElement.closest(".panel, .told");
  const controls = all("[data-key]").filter((each) => each.dataset.key === key);
  const scopes = panel ? [panel] : [document.querySelector(".told[aria-current]"), null];
  return scopes.map((wanted) => controls.find((each) => scope(each) === wanted)).find(Boolean);
}

function press(control) {
  if (control.matches(".told")) return choose(control);
  const field = control.closest("[data-field]");
  if (!field) {
    control.click();
    const panel = control.matches("summary") && openPanel();
    if (panel) panel.scrollIntoView({ block: "nearest" });
    if (panel) panel.querySelector("[data-first]")?.focus();
    return;
  }
  if (field.matches("details")) field.open = true;
  const input = field.querySelector("input:not([type=hidden]), select, textarea");
  input.focus();
  input.select?.();
}

addEventListener("pageshow", () => (isLeaving = false));
addEventListener("input", ({ target }) => target.form?.querySelector(".unsaved") && (target.form.dataset.typed = ""));
addEventListener("reset", ({ target }) => {
  delete target.dataset.typed;
  all(".unsaved", target).forEach((warning) => (warning.hidden = true));
});
addEventListener("submit", (event) => {
  if (isLeaving || refusesToLoseTyping(event.target)) event.preventDefault();
  else isLeaving = true;
});

addEventListener("click", (event) => {
  const { target } = event;
  const card = target.closest(".told");
  if (card && !card.hasAttribute("aria-current")) choose(card);
  const panel = target.closest(".panel > summary")?.parentElement;
  if ((panel || target.closest("a[href]:not([target])")) && refusesToLoseTyping()) return event.preventDefault();
  if (panel && panel !== openPanel()) close(openPanel());
  const sentence = target.closest("[data-sentence]");
  const input = openPanel()?.querySelector("[name=sentences]");
  if (sentence && input) {
    const numbers = new Set(input.value.split(/[\s,]+/).filter(Boolean));
    if (!numbers.delete(sentence.dataset.sentence)) numbers.add(sentence.dataset.sentence);
    input.value = [...numbers].join(", ");
  }
});

addEventListener("keydown", (event) => {
  // A held or hurried key must not answer for an article that nobody has read.
  if (event.altKey || event.metaKey || (event.ctrlKey && event.key !== "Enter")) return;
  const { target, key } = event;
  const isInField = target.matches("input, select, textarea");
  const isActivating = key === "Enter" && target.matches("a, button, summary");
  if (isLeaving || (event.repeat && (key === "Enter" || !isInField))) {
    if (key === "Enter") event.preventDefault();
  } else if (key === "Escape") {
    if (!isInField) close(openPanel());
    target.blur();
  } else if (key === "Enter" && (isInField || openPanel()) && !isActivating) {
    if (target.matches("textarea") && !event.ctrlKey) return;
    event.preventDefault();
    const form = isInField ? target.form : openPanel().querySelector("form");
    form?.querySelector("button:not([data-key])")?.click();
  } else if (!isInField && !isActivating) {
    const control = controlFor(key.toLowerCase());
    const step = { j: 1, k: -1 }[key];
    if (control) press(control);
    else if (step && !openPanel()) choose(cards[cards.findIndex((card) => card.hasAttribute("aria-current")) + step]);
    if (control) event.preventDefault();
  }
});

// Marks the chosen event's sentences. A form that came back with a mistake stays open.
const typed = document.querySelector("form[data-typed]");
typed?.removeAttribute("data-typed");
// A new article is read from its headline, and a mistake is told above it.
const isAfterStep = new URLSearchParams(location.search).has("article");
if (!openPanel()) choose(document.querySelector(".told[aria-current]"), isAfterStep);
typed?.setAttribute("data-typed", "");
