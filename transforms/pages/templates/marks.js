"use strict";
const fits = (mark, { name, value }) => mark.facets[name] === value;
const isAntecedent = ([relation]) => /antecedent/i.test(relation);
const inChain = (mark, direction) => mark?.chain?.marks[mark.chain.marks.indexOf(mark) + direction];

// The marks of the text on show, joined to their elements. transforms/pages/marks.py explains them.
class MarkedText {
  constructor(element) {
    const data = JSON.parse(element.querySelector("script").textContent);
    const descriptions = data.descriptions.map(([facets, facts]) => ({ facets: Object.fromEntries(facets), facts }));
    this.chains = data.chains.map(([label, name, entity, side, style], index) => ({ index, label, name, entity, side, style, marks: [] }));
    this.marks = data.marks.map(([name, sentence, chain, description, links, twin], number) => (
      { number, name, sentence, chain: this.chains[chain], ...descriptions[description], links, twin, elements: [], shown: true }
    ));
    for (const mark of this.marks) {
      mark.chain?.marks.push(mark);
      mark.twin = this.marks[mark.twin];
      mark.links = mark.links.map(([relation, number]) => [relation, this.marks[number]]);
      mark.firstChain = mark.chain;
    }
    this.inOrder = [];
    for (const piece of element.querySelectorAll("[data-mark]")) {
      const mark = this.markOf(piece);
      mark.elements.push(piece);
      if (!piece.hasAttribute("role")) continue;
      this.setHandle(mark, piece);
      this.inOrder.push(mark);
    }
  }

  // The sign by which a mark is chosen. It has no text, so it needs a name.
  setHandle(mark, piece) {
    mark.handle = piece;
    piece.ariaLabel = mark.chain ? `${mark.name}, chain ${mark.chain.label}` : mark.name;
  }

  // Puts the marks of a sentence that was drawn anew into the order in which the arrows meet them.
  insert(element, index) {
    const own = Array.from(element.querySelectorAll("[role]"), (piece) => this.markOf(piece));
    this.inOrder.splice(this.inOrder.findLastIndex((mark) => mark.sentence <= index) + 1, 0, ...own);
  }

  // The links that the labels state and no correction has undone; an antecedent is else the mention before.
  linksOf(mark) {
    const holds = (other) => (other.chain === mark.chain) === (other.firstChain === mark.firstChain);
    const links = mark.links.filter(([, other]) => !other.gone && holds(other));
    const before = inChain(mark, -1);
    return before && !links.some(isAntecedent) ? [["Antecedent", before], ...links] : links;
  }

  antecedentsOf(mark) {
    return mark ? this.linksOf(mark).filter(isAntecedent).map(([, other]) => other) : [];
  }

  markOf(piece) {
    return this.marks[piece.dataset?.mark];
  }

  // A mark's own pieces, and all that lies between its brackets.
  piecesOf(mark) {
    const pieces = [...mark.elements];
    mark.elements.forEach((piece, index) => {
      if (!piece.classList.contains("open")) return;
      const end = mark.elements[index + 1];
      for (let next = piece.nextSibling; next && next !== end; next = next.nextSibling) pieces.push(next);
    });
    return pieces;
  }

  // The visible marks that a piece belongs to, the innermost first.
  marksAt(piece) {
    if (!piece.parentElement?.classList.contains("sentence")) return [];
    const open = new Set();
    for (const before of piece.parentElement.children) {
      if (before === piece) break;
      if (before.classList.contains("open")) open.add(this.markOf(before));
      else if (before.classList.contains("close")) open.delete(this.markOf(before));
    }
    const marks = new Set([this.markOf(piece), ...[...open].reverse()]);
    return [...marks].filter((mark) => mark && (mark.shown || mark.handle.classList.contains("member")));
  }

  // A mention that key and response share is counted, and stepped to, once.
  isEcho(mark) {
    return mark.twin !== undefined && mark.twin.number < mark.number;
  }

  step(from, direction) {
    const start = from ? this.inOrder.indexOf(this.isEcho(from) ? from.twin : from) : direction > 0 ? -1 : this.inOrder.length;
    for (let place = start + direction; this.inOrder[place]; place += direction) {
      const mark = this.inOrder[place];
      if (mark.shown && !this.isEcho(mark)) return mark;
    }
    return undefined;
  }

  // Hides what a box that is off stands for. Gives each box the `total` of its marks, and the
  // `count` of those that the other rows of boxes let through.
  filter(boxes) {
    const rules = boxes.map(({ name, value, checked }) => ({ name, value, checked, total: 0, count: 0 }));
    const off = rules.filter((rule) => !rule.checked);
    for (const mark of this.inOrder) {
      const hiding = off.filter((rule) => fits(mark, rule));
      const shown = !hiding.length;
      if (shown !== mark.shown) for (const piece of mark.elements) piece.classList.toggle("off", !shown);
      mark.shown = shown;
      for (const rule of rules) {
        if (!fits(mark, rule)) continue;
        rule.total += 1;
        if (!this.isEcho(mark) && (shown || hiding.every((other) => other === rule))) rule.count += 1;
      }
    }
    return rules;
  }
}
