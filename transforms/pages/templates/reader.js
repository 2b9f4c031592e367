"use strict";
// Choosing, filtering and the keyboard. Whatever comes from the data is set as text, never as markup.
const [article, details, help, chainList, documents] = ["text", "details", "help", "chains", "documents"].map((id) => document.getElementById(id));
const boxes = [...document.querySelectorAll("#filters input[name]")];
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const painted = new Map();
let text, chosen, tabStop, isKeyHeld;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

// Gives a style to these marks alone. A piece that keeps it is not touched, or it would be laid out again.
function paint(style, marks, piecesOf = (mark) => text.piecesOf(mark)) {
  const pieces = new Set(marks.flatMap(piecesOf));
  for (const piece of painted.get(style) ?? []) if (!pieces.has(piece)) piece.classList.remove(style);
  for (const piece of pieces) piece.classList.toggle(style, true);
  painted.set(style, pieces);
}

function addressOf(mark) {
  return `#${[documents?.value, mark && `m${mark.number + 1}`].filter(Boolean).join("-")}`;
}

function showAddress() {
  if (isKeyHeld) return; // Browsers refuse a flood of these.
  try {
    history.replaceState(null, "", chosen || documents ? addressOf(chosen) : location.href.split("#")[0]);
  } catch {
    // A notebook's frame has no address of its own.
  }
}

function linkTo(mark, ...children) {
  const onclick = (event) => {
    event.preventDefault();
    choose(mark);
  };
  return element("a", { href: addressOf(mark), onclick }, ...children);
}

function describe(mark) {
  const rows = mark.facts.map(([name, value]) => [name, value]);
  for (const [relation, other] of text.linksOf(mark)) {
    const back = mark.sentence - other.sentence;
    const distance = back ? `${counted(Math.abs(back), "sentence")} ${back > 0 ? "back" : "on"}` : "same sentence";
    rows.push([relation, linkTo(other, element("bdi", {}, other.name)), element("span", { className: "muted" }, ` ${distance}`)]);
  }
  if (mark.chain && !text.antecedentsOf(mark).length) rows.push(["Antecedent", "none: it starts its chain"]);
  for (const side of [mark, mark.twin].filter((each) => each?.chain).sort((a, b) => a.number - b.number)) {
    const { label, name, entity, marks } = side.chain;
    const place = element("span", { className: "muted" }, ` mention ${marks.indexOf(side) + 1} of ${marks.length} · id ${entity}`);
    rows.push([side.chain.side ? `${side.chain.side}’s chain` : "Chain", element("b", {}, label), " ", element("bdi", {}, name), place]);
  }
  const turn = mark.handle.closest(".block").querySelector(".turn-number")?.textContent;
  rows.push(["Place", linkTo(mark, `${turn ? `turn ${turn}, ` : ""}sentence ${mark.sentence}`)]);
  const steps = [["Previous", inChain(mark, -1)], ["Next", inChain(mark, 1)]].map(([name, other]) => (
    element("button", { name, ariaDisabled: String(!other), onclick: () => other && choose(other, name) }, name)
  ));
  return [
    element("h2", {}, element("bdi", {}, mark.name)),
    element("dl", {}, ...rows.flatMap(([name, ...value]) => [element("dt", {}, name), element("dd", {}, ...value)])),
    element("p", { className: "steps" }, ...steps, element("button", { onclick: () => choose() }, "Clear")),
  ];
}

// The text is one stop for Tab, and the arrows move within it.
function setTabStop(mark) {
  const previous = tabStop;
  tabStop = mark;
  if (mark) mark.handle.tabIndex = 0;
  if (previous && previous !== mark) previous.handle.tabIndex = -1;
}

// Chooses a mark, or none. The focus goes to it, unless a button of the card is to keep it.
function choose(mark, button) {
  const last = chosen;
  const sides = [mark, mark?.twin].filter(Boolean);
  chosen = mark;
  const members = sides.flatMap((side) => side.chain?.marks ?? [side]);
  article.classList.toggle("choosing", Boolean(mark));
  paint("lit", members);
  paint("member", members, (member) => member.elements); // These show whatever the filters say.
  paint("antecedent", text.antecedentsOf(mark));
  paint("chosen", sides);
  details.replaceChildren(...(mark ? describe(mark) : []));
  help.hidden = Boolean(mark);
  chainList?.querySelector("[aria-current]")?.removeAttribute("aria-current");
  chainList?.querySelector(`[data-chain="${mark?.chain?.index}"]`)?.setAttribute("aria-current", "true");
  if (mark || last) showAddress();
  article.dispatchEvent(new Event("choice"));
  if (!mark) {
    keepTabStop();
    if (last) tabStop?.handle.focus({ preventScroll: true });
    return;
  }
  setTabStop(mark);
  (button ? details.querySelector(`[name=${button}]`) : mark.handle).focus({ preventScroll: true });
  mark.handle.scrollIntoView({ block: "nearest" });
}

function keepTabStop() {
  if (tabStop?.gone) tabStop = undefined;
  if (!chosen) setTabStop(tabStop?.shown ? tabStop : text.step(tabStop, 1) ?? text.step(undefined, 1));
}

function filter() {
  text.filter(boxes).forEach(({ name, total, count }, index) => {
    const label = boxes[index].parentElement;
    label.querySelector(".count").textContent = count.toLocaleString("en");
    label.hidden = name !== "verdict" && !total; // A kind that this text lacks is no filter.
  });
  keepTabStop();
}

function open() {
  if (documents) article.replaceChildren(document.getElementById(`text-${documents.value}`).content.cloneNode(true));
  text = new MarkedText(article);
  chosen = tabStop = undefined;
  filter();
  choose();
}

// `#m12` names a mention, `#d3` a document of a comparison, and `#d3-m12` both.
function follow() {
  const [, name, number] = location.hash.match(/^#(d\d+)?-?(?:m(\d+))?$/) ?? [];
  const isKnown = documents && document.getElementById(`text-${name}`);
  const isNew = isKnown && documents.value !== name;
  if (isNew) documents.value = name;
  if (isNew || !text) open();
  const mark = text.marks[number - 1];
  if (mark && !mark.gone) choose(mark);
  else if (isKnown) document.getElementById("filters").scrollIntoView();
}

const MOVES = {
  ArrowRight: (from) => text.step(from, 1),
  ArrowLeft: (from) => text.step(from, -1),
  ArrowDown: (from) => inChain(from, 1),
  ArrowUp: (from) => inChain(from, -1),
  a: (from) => text.antecedentsOf(from).find((other) => other.chain.side === from.chain.side),
  Enter: (from) => from,
};
Object.assign(MOVES, { A: MOVES.a, " ": MOVES.Enter });

document.addEventListener("keydown", (event) => {
  const isSideways = event.key === "ArrowLeft" || event.key === "ArrowRight";
  // In the list of documents too, a sideways arrow steps within the one on show.
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target === documents && !isSideways)) return;
  isKeyHeld = event.repeat;
  if (event.key === "Escape") return choose();
  const focused = text.markOf(event.target);
  // Outside the text, Enter and Space keep their meaning, and so do up and down with nothing chosen.
  const applies = focused || isSideways || (chosen && MOVES[event.key] !== MOVES.Enter);
  if (!Object.hasOwn(MOVES, event.key) || !applies || (event.shiftKey && event.key !== "A")) return;
  if (!chosen && (event.key === "ArrowUp" || event.key === "ArrowDown")) return;
  event.preventDefault();
  const target = MOVES[event.key](chosen ?? focused);
  if (target) choose(target);
});

document.addEventListener("keyup", () => {
  if (!isKeyHeld) return;
  isKeyHeld = false;
  showAddress();
});

article.addEventListener("click", (event) => {
  if (!getSelection().isCollapsed && event.detail === 1) return; // The reader is copying text.
  const marks = text.marksAt(event.target);
  // Clicking again moves out to the mention around this one, and at last clears.
  choose(event.target.role === "button" ? marks[0] : marks[marks.indexOf(chosen) + 1]);
});
article.addEventListener("mouseover", (event) => paint("pointed", text.marksAt(event.target).slice(0, 1)));
article.addEventListener("mouseleave", () => paint("pointed", []));
chainList?.addEventListener("click", (event) => {
  const chain = text.chains[event.target.closest("button")?.dataset.chain];
  if (chain) choose(chain.marks[0]);
});
document.getElementById("filters").addEventListener("change", ({ target }) => {
  if (target === documents) {
    open();
    location.hash = documents.value;
  } else if (target.dataset.view) document.body.classList.toggle(target.dataset.view, target.checked);
  else filter();
});
addEventListener("hashchange", follow);
