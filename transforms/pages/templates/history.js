"use strict";
// The steps that a person has taken, to undo and redo. They are kept in the browser, under the document's checksum.
// A step is { name, mark, before, after }, and each side of it is { states: [[number, state], …], reviewed }.
class Steps {
  constructor(corrections, onChange) {
    Object.assign(this, { corrections, onChange, steps: [], done: 0, isKept: true, saved: corrections.opening() });
    this.key = `prodrop:${corrections.data.checksum}:${corrections.givenMarks}`;
    // The same page may be open twice, and neither may overwrite the other's work.
    addEventListener("storage", (event) => event.key === this.key && event.newValue && this.restore());
  }

  get isUnsaved() {
    return this.corrections.opening() !== this.saved;
  }

  // The number of the next new mark. Those of steps that were undone are free again.
  nextNumber() {
    const numbers = this.steps.slice(0, this.done).flatMap(({ after }) => after.states.map(([number]) => number + 1));
    return numbers.reduce((most, number) => Math.max(most, number), this.corrections.givenMarks);
  }

  take(name, mark, states, reviewed = this.corrections.reviewed) {
    const fresh = this.nextNumber();
    const former = states.map(([number, state]) => [number, number < fresh ? text.marks[number].state : { ...state, removed: true }]);
    const step = { name, mark, before: { states: former, reviewed: this.corrections.reviewed }, after: { states, reviewed } };
    this.steps.splice(this.done, Infinity, step);
    this.redo();
  }

  undo() {
    return this.done > 0 && this.show(this.steps[--this.done], "before");
  }

  redo() {
    return this.done < this.steps.length && this.show(this.steps[this.done++], "after");
  }

  show(step, side) {
    this.keep();
    this.settle([step[side]], step.mark);
    return step;
  }

  settle(sides, mark) {
    this.corrections.reviewed = sides.at(-1)?.reviewed ?? this.corrections.reviewed;
    this.onChange(this.corrections.apply(new Map(sides.flatMap((side) => side.states))), text.marks[mark]);
  }

  keep() {
    try {
      localStorage.setItem(this.key, JSON.stringify({ steps: this.steps, done: this.done, saved: this.saved }));
      this.isKept = true;
    } catch {
      this.isKept = false; // The store is full or forbidden, which the page then says.
    }
  }

  restore() {
    let kept;
    try {
      kept = JSON.parse(localStorage.getItem(this.key));
    } catch {
      this.isKept = false;
    }
    if (!kept) return;
    const undone = this.steps.slice(0, this.done).reverse().map((step) => step.before);
    Object.assign(this, kept);
    this.settle([...undone, ...this.steps.slice(0, this.done).map((step) => step.after)]);
  }
}
