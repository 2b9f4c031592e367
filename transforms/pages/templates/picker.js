"use strict";
// Asks for one of many options, which typing narrows. An option is { label, name, note, value, words() }.
class Picker {
  static SHOWN = 40;

  constructor(onToggle) {
    [this.box, this.question, this.query, this.list] = ["picker", "question", "query", "options"].map((id) => document.getElementById(id));
    this.onToggle = onToggle;
    this.query.addEventListener("input", () => this.narrow());
  }

  get isOpen() {
    return !this.box.hidden;
  }

  ask(question, options, onAnswer) {
    Object.assign(this, { options, onAnswer });
    this.question.textContent = question;
    this.query.value = "";
    this.box.hidden = false;
    this.narrow();
    this.onToggle();
    this.query.focus();
  }

  close() {
    this.box.hidden = true;
    this.onToggle();
  }

  // Takes a value, if it is among the options: a click in the text gives one too.
  answer(value) {
    if (!this.options.some((option) => option.value === value)) return;
    this.box.hidden = true;
    this.onAnswer(value);
  }

  // A label that was typed whole comes first, then names that fit, then options with other words that do.
  narrow() {
    const typed = folded(this.query.value.trim());
    const tests = [
      ({ label }) => folded(String(label)) === typed,
      ({ label, name }) => folded(`${label} ${name}`).includes(typed),
      (option) => (option.folded ??= folded(option.words?.() ?? "")).includes(typed),
    ];
    this.shown = [...new Set(typed ? tests.flatMap((test) => this.options.filter(test)) : this.options)].slice(0, Picker.SHOWN);
    this.list.replaceChildren(...this.shown.map(({ label, name, note, value, style = "" }, index) => element(
      "div",
      { id: `option-${index}`, role: "option", className: style, onclick: () => this.answer(value) },
      element("b", {}, label), " ", element("bdi", {}, name), " ", element("span", { className: "count" }, note ?? ""),
    )));
    this.point(0);
  }

  point(index) {
    this.index = Math.max(0, Math.min(index, this.shown.length - 1));
    [...this.list.children].forEach((option, at) => { option.ariaSelected = String(at === this.index); });
    const option = this.list.children[this.index];
    this.query.setAttribute("aria-activedescendant", option?.id ?? "");
    if (option) this.list.scrollTop = option.offsetTop - (this.list.clientHeight - option.offsetHeight) / 2;
  }

  // What a key does while the picker is open; any other is left to the box.
  actionOf(event) {
    const actions = {
      Escape: () => this.close(),
      ArrowDown: () => this.point(this.index + 1),
      ArrowUp: () => this.point(this.index - 1),
      Enter: event.target === this.query ? () => this.answer(this.shown[this.index]?.value) : undefined,
    };
    return event.isComposing ? undefined : actions[event.key];
  }
}
