"use strict";
// Draws a mark into a sentence that is already on the page, and takes it out again.
// The pieces and their order are those of transforms/pages/marks.py. Offsets count code points, as there.
const lettersOf = (node) => [...node.textContent];

// A sentence's pieces, each with the offset at which it starts.
function* laidOut(sentence) {
  let start = 0;
  for (const piece of [...sentence.children]) {
    const end = start + lettersOf(piece).length;
    yield { piece, start, end };
    start = end;
  }
}

function cut(sentence, at) {
  const { piece, start } = [...laidOut(sentence)].find((each) => each.start < at && at < each.end) ?? {};
  if (!piece) return;
  const letters = lettersOf(piece);
  const rest = piece.cloneNode();
  piece.textContent = letters.slice(0, at - start).join("");
  rest.textContent = letters.slice(at - start).join("");
  piece.after(rest);
  text.markOf(piece)?.elements.push(rest);
  for (const pieces of painted.values()) if (pieces.has(piece)) pieces.add(rest);
}

// The pieces that hold just these letters.
function piecesBetween(sentence, [from, to]) {
  cut(sentence, from);
  cut(sentence, to);
  return [...laidOut(sentence)].filter(({ start, end }) => from <= start && start < end && end <= to).map(({ piece }) => piece);
}

function compareLists(one, other) {
  const at = one.findIndex((value, index) => value !== other[index]);
  return at < 0 ? 0 : one[at] - other[at];
}

// Between the same two letters: a possessor, shorter mentions' ends, other zeros, a gap, longer mentions' starts.
function signOrder(sign) {
  const { words, tag = "" } = text.markOf(sign).state;
  if (sign.classList.contains("open")) return [4, -words.at(-1)];
  if (sign.classList.contains("close")) return [1, -words[0]];
  if (sign.classList.contains("gap")) return [3, 0];
  return [/^P\d/.test(tag) ? 0 : 2, 0];
}

function pieceOf(mark, style, ...letters) {
  const piece = element("i", { className: `${style} ${mark.chain ? mark.chain.style : "marker"}` }, ...letters);
  piece.dataset.mark = mark.number;
  mark.elements.push(piece);
  return piece;
}

function addSign(sentence, mark, style, at) {
  const sign = pieceOf(mark, style);
  cut(sentence, at);
  const comesLater = ({ piece, start, end }) => end > at || (start === at && compareLists(signOrder(piece), signOrder(sign)) > 0);
  sentence.insertBefore(sign, [...laidOut(sentence)].find(comesLater)?.piece ?? null);
  return sign;
}

// `place` has `runs` for a mention of words, and else `at`, `sign` and perhaps `suffix`.
function draw(sentence, mark, { runs = [], at, sign, suffix }) {
  let handle = sign && addSign(sentence, mark, sign, at);
  runs.forEach(([start, end], index) => {
    addSign(sentence, mark, index ? "open resumed" : "open", start);
    handle = addSign(sentence, mark, index < runs.length - 1 ? "close paused" : "close", end);
  });
  for (const piece of suffix ? piecesBetween(sentence, suffix) : []) {
    if (!text.markOf(piece)) piece.replaceWith(pieceOf(mark, "suffix", piece.textContent));
  }
  handle.setAttribute("role", "button");
  handle.dataset.label = mark.chain?.label ?? mark.state.tag;
  if (mark.chain && mark.state.tag) handle.dataset.tag = mark.state.tag;
  text.setHandle(mark, handle);
  mark.shown = true;
}

function erase(mark) {
  for (const piece of mark.elements.splice(0)) piece.replaceWith(...(piece.textContent ? [element("span", {}, piece.textContent)] : []));
}

// Shows that a mark is now in another chain.
function relabel(mark, formerStyle) {
  for (const piece of mark.elements) {
    if (formerStyle) piece.classList.remove(formerStyle);
    if (mark.chain.style) piece.classList.add(mark.chain.style);
  }
  mark.handle.dataset.label = mark.chain.label;
  text.setHandle(mark, mark.handle);
}
