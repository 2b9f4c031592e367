"use strict";
// The edits, their buttons and their keys. It hears each key and click first, and leaves the rest to reader.js.
const [tools, actionPanel, message, progress, reviewedBox] = ["tools", "actions", "message", "progress", "reviewed"].map((id) => document.getElementById(id));
const actionButtons = [...document.querySelectorAll("[data-action]")];
let isEditing = false;
let picked, lastDoubt;

open();
const corrections = new Corrections(JSON.parse(document.getElementById("editing").textContent));
const steps = new Steps(corrections, showChange);
const words = new Words(corrections);
const picker = new Picker(() => (picker.isOpen ? showActions() : refocus()));
const doubts = text.marks.filter((mark) => mark.given && mark.confidence !== null).sort((one, other) => one.confidence - other.confidence);
const isOpenDoubt = (mark) => !mark.gone && !mark.state.checked;
const say = (sentence) => { message.textContent = sentence; };
// Only a predicted link has anything to be checked.
const checked = (mark, change) => [mark.number, { ...mark.state, ...change, ...(mark.given && mark.confidence !== null && { checked: true }) }];

function take(name, mark, states, reviewed) {
  steps.take(name, mark, states, reviewed);
  say(`${name}.`);
}

function showChange(chains, mark) {
  picker.box.hidden = true;
  chains.forEach(showChain);
  filter();
  const mentions = text.inOrder.filter((each) => each.chain);
  const dropped = mentions.filter(({ state, facets }) => !state.words.length && facets.kind !== "ellipsis").length;
  const sizes = [counted(mentions.length - dropped, "overt mention"), `${dropped.toLocaleString("en")} dropped`];
  document.getElementById("sizes").textContent = [...sizes, counted(text.chains.filter((each) => each.marks.length).length, "chain")].join(" · ");
  document.getElementById("no-chains")?.toggleAttribute("hidden", mentions.length > 0);
  showProgress();
  const target = mark ?? chosen;
  if (target?.gone) pick(words.near(target));
  else if (target) choose(target);
  else showActions();
}

function showChain({ index, label, name, marks }) {
  let button = chainList.querySelector(`[data-chain="${index}"]`);
  if (!button) {
    button = chainList.appendChild(element("button", {}, element("b", {}, label), " ", element("bdi"), " ", element("span", { className: "count" })));
    button.dataset.chain = index;
  }
  button.hidden = !marks.length;
  button.querySelector("bdi").textContent = name;
  button.querySelector(".count").textContent = marks.length;
}

function showProgress() {
  const changes = corrections.changed().length;
  const isUnsaved = steps.isUnsaved;
  const keeping = steps.isKept ? "not saved" : "not saved, and this browser cannot keep it for a reload";
  const left = doubts.filter(isOpenDoubt).length;
  progress.value = [
    changes && `${counted(changes, "mention")} corrected or checked`,
    isUnsaved ? keeping : changes && "saved",
    isEditing && doubts.length && `${counted(left, "predicted link")} unchecked`,
  ].filter(Boolean).join(" · ");
  reviewedBox.checked = corrections.reviewed;
}

// The card offers what applies to the chosen mention or the picked words.
function showActions() {
  document.body.classList.toggle("editing", isEditing);
  document.body.classList.toggle("asking", picker.isOpen);
  tools.hidden = !isEditing;
  actionPanel.hidden = !isEditing || picker.isOpen;
  for (const button of actionButtons) {
    const applies = Boolean(ACTIONS[button.dataset.action].applies());
    if (button.parentElement === actionPanel) button.hidden = !applies;
    else button.ariaDisabled = String(!applies);
  }
  actionButtons[0].ariaPressed = String(isEditing);
}

function pick(wanted) {
  choose();
  picked = wanted;
  if (picked) {
    const pieces = words.piecesOf(picked);
    paint("picked", pieces, (piece) => piece);
    details.replaceChildren(element("h2", {}, element("bdi", {}, corrections.nameOf(picked))));
    help.hidden = true;
    article.focus({ preventScroll: true });
    pieces[0]?.scrollIntoView({ block: "nearest" });
  }
  showActions();
}

const refocus = () => (picked ? pick(picked) : choose(chosen));

// Offers the entities, those mentioned just before a place first.
function askEntity(question, position, except, mayBeNew, onAnswer) {
  const distance = ({ marks }) => {
    const before = marks.findLast((mark) => compareLists(mark.position, position) < 0);
    return before ? [0, ...before.position.map((value) => -value)] : [1, ...marks[0].position];
  };
  const ranked = text.chains.filter((chain) => chain.marks.length && chain !== except).map((chain) => [distance(chain), chain]);
  const options = ranked.sort(([one], [other]) => compareLists(one, other)).map(([, { label, name, marks, entity, style }]) => (
    { label, name, style, note: marks.length, value: entity, words: () => marks.map((mark) => mark.name).join("\n") }
  ));
  const fresh = { label: "+", name: "a new entity", value: corrections.newEntity() };
  picker.ask(`${question} Type a number or a name, or click one of its mentions.`, mayBeNew ? [fresh, ...options] : options, onAnswer);
}

function add(state) {
  const [name, twin] = [corrections.nameOf(state), corrections.twinOf(state)];
  if (twin && !twin.gone) {
    choose(twin);
    say("This is a mention already.");
    return;
  }
  const position = [state.sentence, state.words[0] ?? state.owner, state.words.length ? 0 : UNPLACED, 0, 0];
  askEntity(`Which entity is “${name}”?`, position, undefined, true, (entity) => {
    // One that was removed comes back with all that the file says of it.
    const [number, added] = twin ? checked(twin, { entity, removed: false }) : [steps.nextNumber(), { ...state, entity }];
    take(`Added “${name}”`, number, [[number, added]]);
  });
}

function addZero() {
  const { sentence, words: [word] } = picked ?? words.near(chosen);
  const seen = corrections.markers.filter((marker) => !marker.gone && marker.state.sentence === sentence && [marker.word, marker.state.owner].includes(word));
  const owners = new Map(seen.map(({ state }) => [state.tag, state.owner]));
  const options = [...new Set([...owners.keys(), ...Object.keys(corrections.data.tags)])].map((tag) => (
    { label: tag, name: corrections.data.tags[tag].gloss.split(": ")[1], note: owners.has(tag) ? "on the word" : "", value: tag }
  ));
  const name = corrections.nameOf({ sentence, words: [word] });
  picker.ask(`Which pronoun does “${name}” drop?`, options, (tag) => add({ sentence, words: [], owner: owners.get(tag) ?? word, tag }));
}

function move() {
  const mark = chosen;
  askEntity(`Which entity is “${mark.name}”?`, mark.position, mark.chain, mark.chain.marks.length > 1, (entity) => {
    take(`Moved “${mark.name}”`, mark.number, [checked(mark, { entity })]);
  });
}

// Gives mentions to an entity. A person has looked only at the chosen one.
const regrouped = (marks, entity) => marks.map((mark) => (mark === chosen ? checked(mark, { entity }) : [mark.number, { ...mark.state, entity }]));

function join() {
  const { chain, position, number } = chosen;
  askEntity(`Which entity is the same as “${chain.name}”?`, position, chain, false, (entity) => {
    take(`Joined “${chain.name}” to “${corrections.chainOf(entity).name}”`, number, regrouped(chain.marks, entity));
  });
}

function divide() {
  const { chain, name, number } = chosen;
  take(`Started a new entity at “${name}”`, number, regrouped(chain.marks.slice(chain.marks.indexOf(chosen)), corrections.newEntity()));
}

function resize(edge, direction) {
  const resized = words.resized(picked ?? chosen.state, edge, direction);
  if (!resized) return say("A mention has at least one word, and stays inside its sentence.");
  if (picked) return pick({ ...picked, words: resized });
  const state = { ...chosen.state, words: resized };
  const twin = corrections.twinOf(state);
  if (twin && !twin.gone) return say(`“${twin.name}” is another mention. Remove one of the two, and add what you need.`);
  return take(`Resized “${chosen.name}”`, chosen.number, [[chosen.number, state]]);
}

// Goes on from the last one that was visited, and round again to those that were passed over.
function nextDoubt(direction) {
  const inTurn = direction > 0 ? doubts : [...doubts].reverse();
  const after = inTurn.indexOf(lastDoubt) + 1;
  const next = [...inTurn.slice(after), ...inTurn.slice(0, after)].find(isOpenDoubt);
  if (next) choose(lastDoubt = next);
  else say("Every predicted link has been checked.");
}

function check() {
  const isInTurn = chosen === lastDoubt;
  take(`Checked “${chosen.name}”`, chosen.number, [checked(chosen)]);
  if (isInTurn) nextDoubt(1);
}

function toggleEditing() {
  isEditing = !isEditing;
  picker.box.hidden = true;
  showProgress();
  if (isEditing && !chosen && doubts.some(isOpenDoubt)) nextDoubt(1);
  else choose(chosen);
}

function discard() {
  const states = corrections.changed().map(({ number, state, given }) => [number, given?.state ?? { ...state, removed: true }]);
  take("Discarded every change", undefined, states, corrections.data.reviewed);
}

function review() {
  take(corrections.reviewed ? "Took the review mark off" : "Marked as reviewed", undefined, [], !corrections.reviewed);
}

async function save() {
  const opening = corrections.opening();
  const href = URL.createObjectURL(await corrections.file(opening));
  element("a", { href, download: corrections.data.fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  steps.saved = opening;
  steps.keep();
  showProgress();
  const hint = corrections.reviewed || !doubts.length ? "" : " To train on it, mark it as reviewed and save again.";
  say(`Saved as ${corrections.data.fileName}, which convert reads.${hint}`);
}

const always = () => true;
const isMention = () => chosen?.chain;
const isInText = () => isMention() && chosen.facets.kind !== "anchor";
const hasWords = () => picked || (isInText() && chosen.state.words.length);
const resizing = (key, edge, direction) => ({ keys: [`shift+${key}`], applies: hasWords, run: () => resize(edge, direction) });
const walking = (key, direction) => ({ keys: [key], applies: () => picked, run: () => pick(words.step(picked, direction) ?? picked) });
const ACTIONS = {
  edit: { keys: ["e"], applies: always, run: toggleEditing },
  doubt: { keys: ["n"], applies: () => doubts.some(isOpenDoubt), run: () => nextDoubt(1) },
  formerDoubt: { keys: ["shift+n"], applies: always, run: () => nextDoubt(-1) },
  undo: { keys: ["ctrl+z", "u"], applies: () => steps.done, run: () => say(`Undone: ${steps.undo().name}.`) },
  redo: { keys: ["ctrl+y", "ctrl+shift+z", "shift+u"], applies: () => steps.done < steps.steps.length, run: () => say(`${steps.redo().name}.`) },
  save: { keys: ["ctrl+s"], applies: always, run: save },
  review: { keys: ["r"], applies: always, run: review },
  discard: { keys: [], applies: () => corrections.changed().length || corrections.reviewed !== corrections.data.reviewed, run: discard },
  cancel: { keys: [], applies: always, run: () => picker.close() },
  check: { keys: ["y"], applies: () => doubts.includes(chosen) && isOpenDoubt(chosen), run: check },
  move: { keys: ["m"], applies: isMention, run: move },
  join: { keys: ["j"], applies: isMention, run: join },
  divide: { keys: ["d"], applies: () => inChain(chosen, -1), run: divide },
  remove: { keys: ["delete", "backspace"], applies: isInText, run: () => take(`Removed “${chosen.name}”`, chosen.number, [[chosen.number, { ...chosen.state, removed: true }]]) },
  words: { keys: ["w"], applies: () => !picked, run: () => pick(words.near(chosen ?? tabStop)) },
  addMention: { keys: ["m"], applies: () => picked, run: () => add(picked) },
  addZero: { keys: ["z"], applies: () => picked?.words.length === 1 || (chosen && !chosen.chain), run: addZero },
  startEarlier: resizing("arrowup", "start", -1),
  startLater: resizing("arrowdown", "start", 1),
  endEarlier: resizing("arrowleft", "end", -1),
  endLater: resizing("arrowright", "end", 1),
  formerWord: walking("arrowleft", -1),
  nextWord: walking("arrowright", 1),
};

function actionOf(event) {
  if (picker.isOpen) return picker.actionOf(event);
  if (event.altKey) return undefined;
  const key = `${event.ctrlKey || event.metaKey ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
  // The browser's own Save would write the page without its corrections.
  const offered = isEditing ? Object.values(ACTIONS) : [ACTIONS.edit, ...(steps.done ? [ACTIONS.save] : [])];
  return offered.find(({ keys, applies }) => keys.includes(key) && applies())?.run;
}

addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (action || picker.isOpen) event.stopPropagation();
  if (!action) return;
  event.preventDefault();
  isKeyHeld = event.repeat;
  action();
}, true);

addEventListener("click", (event) => {
  const { target } = event;
  const action = ACTIONS[target.closest("[data-action]")?.dataset.action];
  if (action?.applies()) action.run();
  if (!isEditing || !(article.contains(target) || chainList.contains(target))) return;
  const marks = text.marksAt(target);
  if (picker.isOpen) {
    event.stopPropagation();
    const chain = text.chains[target.closest("[data-chain]")?.dataset.chain] ?? marks.find((mark) => mark.chain)?.chain;
    picker.answer(chain?.entity);
    return;
  }
  // Words are picked by selecting them, or by a click where no further mention is left to choose.
  const selection = getSelection();
  const isLast = target.role !== "button" && target.parentElement.matches(".sentence") && !marks[marks.indexOf(chosen) + 1];
  const found = selection.isCollapsed ? isLast && words.under(event) : article.contains(target) && words.within(selection.getRangeAt(0));
  if (!found) return;
  event.stopPropagation();
  selection.removeAllRanges();
  pick(found);
}, true);

article.addEventListener("choice", () => {
  picked = undefined;
  picker.box.hidden = true;
  paint("picked", []);
  say("");
  showActions();
});
reviewedBox.addEventListener("change", review);
addEventListener("beforeunload", (event) => !steps.isKept && steps.isUnsaved && event.preventDefault());

steps.restore();
isEditing = steps.done > 0 && steps.isUnsaved;
showProgress();
showActions();
follow();
