"use strict";
// Picking words, to make a mention of them or to give one a zero. A pick is { sentence, words }.
const wordsFrom = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

class Words {
  constructor(corrections) {
    this.corrections = corrections;
    this.sentences = [...corrections.sentences];
  }

  count(sentence) {
    return this.corrections.data.words[sentence].length;
  }

  // Anchors are no part of the text, so nothing is added to them.
  isText(sentence) {
    return this.sentences[sentence] !== undefined && !this.sentences[sentence].closest(".anchors");
  }

  near(mark) {
    const { sentence, words = [], owner } = mark?.state ?? {};
    if (this.isText(sentence)) return { sentence, words: [mark.word ?? words[0] ?? owner ?? 1] };
    const first = this.sentences.findIndex((_, index) => this.isText(index));
    return first < 0 ? undefined : { sentence: first, words: [1] };
  }

  step({ sentence, words }, direction) {
    const word = words.at(direction > 0 ? -1 : 0) + direction;
    if (word >= 1 && word <= this.count(sentence)) return { sentence, words: [word] };
    const next = sentence + direction;
    return this.isText(next) ? { sentence: next, words: [direction > 0 ? 1 : this.count(next)] } : undefined;
  }

  // The words with their start or end moved by one, or nothing where that cannot be. Gaps stay.
  resized({ sentence, words }, edge, direction) {
    const isEnd = edge === "end";
    if (isEnd !== direction > 0) return words.length > 1 ? words.slice(...(isEnd ? [0, -1] : [1])) : undefined;
    const word = words.at(isEnd ? -1 : 0) + direction;
    if (word < 1 || word > this.count(sentence)) return undefined;
    return isEnd ? [...words, word] : [word, ...words];
  }

  offsetIn(sentence, node, offset) {
    const before = new Range();
    before.setStart(this.sentences[sentence], 0);
    before.setEnd(node, offset);
    return [...before.toString()].length;
  }

  // The words that a range of the page touches, in the sentence where it starts.
  within({ startContainer, startOffset, endContainer, endOffset }) {
    const sentence = this.sentences.findIndex((each) => each.contains(startContainer));
    if (!this.isText(sentence)) return undefined;
    const [from, to] = [this.offsetIn(sentence, startContainer, startOffset), this.offsetIn(sentence, endContainer, endOffset)];
    const all = wordsFrom(1, this.count(sentence)).map((number) => ({ number, ...this.corrections.word(sentence, number) }));
    // A click between a word and its full stop means the word.
    const touched = from < to
      ? all.filter(({ start, end }) => start < to && from < end)
      : all.filter(({ start, end }) => start <= to && from <= end).sort((a, b) => b.end - b.start - (a.end - a.start)).slice(0, 1);
    return touched.length ? { sentence, words: touched.map(({ number }) => number) } : undefined;
  }

  under({ clientX, clientY }) {
    if (!document.caretPositionFromPoint) return this.within(document.caretRangeFromPoint(clientX, clientY) ?? {});
    const { offsetNode: node, offset } = document.caretPositionFromPoint(clientX, clientY) ?? {};
    return this.within({ startContainer: node, startOffset: offset, endContainer: node, endOffset: offset });
  }

  piecesOf(pick) {
    return this.corrections.runsOf(pick).flatMap((run) => piecesBetween(this.sentences[pick.sentence], run));
  }
}
