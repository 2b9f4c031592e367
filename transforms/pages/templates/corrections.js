"use strict";
// The document as it now stands. Each mention has a `state`, which is replaced whole and never changed:
// { sentence, words, owner, tag, entity, checked, removed }. transforms/pages/editing.py gives the data.
const UNPLACED = 1_000_000; // as in Mention.position
const NAME_LETTERS = 70;
const isSame = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);
const placeFrom = ([at, sign, suffix]) => ({ at, sign, suffix });

class Corrections {
  constructor(data) {
    this.data = data;
    this.reviewed = data.reviewed;
    this.sentences = article.querySelectorAll(".sentence");
    this.chains = new Map(text.chains.map((chain) => [chain.entity, chain]));
    this.givenEntities = new Set(this.chains.keys());
    this.givenMarks = text.marks.length;
    data.mentions.forEach(([position, vagueness, confidence, words, owner, tag, place], number) => {
      const mark = text.marks[number];
      mark.state = { sentence: mark.sentence - 1, words, owner, tag, entity: mark.chain.entity };
      mark.given = { state: mark.state, name: mark.name, facts: mark.facts, position, vagueness, place: place && placeFrom(place) };
      Object.assign(mark, { position, vagueness, confidence, facets: { ...mark.facets } });
    });
    this.markers = data.markers.map(([number, word, owner, tag, place]) => {
      const mark = text.marks[number];
      return Object.assign(mark, { word, place: placeFrom(place), state: { sentence: mark.sentence - 1, owner, tag } });
    });
  }

  // The letters of a word in its sentence, and of the token that holds it.
  word(sentence, number) {
    const [start, end, ...token] = this.data.words[sentence][number - 1];
    return { start, end, token: token.length ? token : [start, end] };
  }

  spell(sentence, range) {
    return lettersOf(this.sentences[sentence]).slice(...range).join("");
  }

  runsOf({ sentence, words }) {
    const runs = [];
    words.forEach((number, index) => {
      const { start, end } = this.word(sentence, number);
      if (index && (number === words[index - 1] + 1 || start < runs.at(-1)[1])) runs.at(-1)[1] = end;
      else runs.push([start, end]);
    });
    return runs;
  }

  nameOf(state) {
    const { sentence, words, owner, tag } = state;
    if (!words.length) return `${this.spell(sentence, this.word(sentence, owner).token)}{${tag}}`;
    const name = [...this.runsOf(state).map((run) => this.spell(sentence, run)).join(" … ")];
    return (name.length > NAME_LETTERS ? [...name.slice(0, NAME_LETTERS / 2), "…", ...name.slice(-NAME_LETTERS / 2)] : name).join("");
  }

  // The marker without a mention that a zero would stand for.
  markerOf({ sentence, owner, tag }) {
    return this.markers.find(({ state }) => state.sentence === sentence && state.owner === owner && state.tag === tag);
  }

  placeOf({ state, given }) {
    if (state.words.length) return { runs: this.runsOf(state) };
    if (given) return given.place;
    const [start, end] = this.word(state.sentence, state.owner).token;
    return this.markerOf(state)?.place ?? (state.tag === "Obj" ? { at: start, sign: "gap null" } : { at: end, sign: "null" });
  }

  // The mention, removed or not, that has these words or is this zero.
  twinOf({ sentence, words, owner, tag }) {
    const isTwin = ({ state, chain }) => chain && state.sentence === sentence && isSame(state.words, words) && (words.length || (state.owner === owner && state.tag === tag));
    const twins = text.marks.filter(isTwin);
    return twins.find((mark) => !mark.gone) ?? twins.find((mark) => mark.given);
  }

  // A new entity's id ends in its label, so that both survive a reload.
  newEntity() {
    for (let label = this.givenEntities.size + 1; ; label += 1) {
      const entity = `${this.data.entityPrefix}n${label}`;
      if (!this.givenEntities.has(entity) && !this.chains.get(entity)?.marks.length) return entity;
    }
  }

  chainOf(entity) {
    if (!this.chains.has(entity)) {
      const chain = { index: text.chains.length, label: Number(entity.match(/\d+$/)), entity, side: "", style: "", marks: [] };
      this.chains.set(entity, chain);
      text.chains.push(chain);
    }
    return this.chains.get(entity);
  }

  // Gives marks, by their numbers, new states. A number past the last makes a mark.
  apply(states) {
    const arrivals = new Map();
    const touch = (chain) => arrivals.get(chain) ?? arrivals.set(chain, new Set()).get(chain);
    const redrawn = new Set();
    for (const [number, state] of [...states].sort(([one], [other]) => one - other)) {
      const mark = (text.marks[number] ??= { number, links: [], elements: [], gone: true });
      if (mark.chain) touch(mark.chain);
      const { sentence } = mark.state ?? state;
      if (this.change(mark, state)) redrawn.add(sentence).add(state.sentence);
      touch(mark.chain).add(mark);
    }
    for (const [chain, marks] of arrivals) this.regroup(chain, marks);
    // A mark's number may be used again in another sentence, so all leave before any comes back.
    if (redrawn.size) text.inOrder = text.inOrder.filter((mark) => !mark.gone && !redrawn.has(mark.sentence - 1));
    for (const index of redrawn) text.insert(this.sentences[index], index);
    return [...arrivals.keys()];
  }

  // Says whether the mark's signs had to be drawn anew.
  change(mark, state) {
    const { state: former, chain: formerChain } = mark;
    const isMoved = !former || ["sentence", "words", "owner", "tag"].some((key) => !isSame(former[key], state[key]));
    const isRedrawn = isMoved || Boolean(mark.gone) !== Boolean(state.removed);
    if (isRedrawn && !mark.gone) {
      erase(mark);
      this.showMarker(mark, true);
    }
    Object.assign(mark, { state, chain: this.chainOf(state.entity), gone: Boolean(state.removed) });
    this.describe(mark, isMoved);
    if (mark.gone) return isRedrawn;
    if (isRedrawn) {
      this.showMarker(mark, false);
      draw(this.sentences[state.sentence], mark, this.placeOf(mark));
    } else relabel(mark, formerChain.style);
    return isRedrawn;
  }

  showMarker(zero, isShown) {
    const marker = !zero.given && this.markerOf(zero.state);
    if (!marker) return;
    marker.gone = !isShown;
    erase(marker);
    if (isShown) draw(this.sentences[marker.state.sentence], marker, marker.place);
  }

  describe(mark, isMoved) {
    const { given, state } = mark;
    const { sentence, words, owner, tag } = state;
    const isAsGiven = given && isSame(given.state.words, words);
    if (isAsGiven) Object.assign(mark, { name: given.name, position: given.position, vagueness: given.vagueness });
    else if (isMoved) {
      const position = words.length ? [sentence, words[0], 0, -words.at(-1), 0] : [sentence, owner, UNPLACED - /^P\d/.test(tag), 0, 0];
      // We cannot tell a pronoun here, so these words name a chain only where nothing better does.
      Object.assign(mark, { name: this.nameOf(state), sentence: sentence + 1, position, vagueness: words.length ? 0.5 : 2 });
    }
    if (given) {
      const facts = given.facts.filter(([name]) => isAsGiven || name !== "Role");
      const link = state.entity === given.state.entity ? state.checked && "checked here" : (state.checked || mark.confidence === null) && "corrected here";
      mark.facts = facts.map(([name, value]) => [name, (name === "Link" && link) || value]);
    } else {
      const { kind, gloss } = words.length ? { kind: "overt", gloss: "overt" } : this.data.tags[tag];
      Object.assign(mark, { facets: { kind }, facts: [["Tag", gloss], ["Link", "added here"]] });
    }
  }

  regroup(chain, arrivals) {
    const marks = [...new Set([...chain.marks, ...arrivals])].filter((mark) => mark.chain === chain && !mark.gone);
    chain.marks = marks.sort((one, other) => compareLists(one.position, other.position) || one.number - other.number);
    for (const mark of marks) mark.facets.size = marks.length === 1 ? "singleton" : "";
    if (marks.length) chain.name = marks.reduce((best, mark) => (mark.vagueness < best.vagueness ? mark : best)).name;
  }

  // The marks that are not as the page was made.
  changed() {
    return text.marks.filter((mark) => mark.chain && mark.state !== mark.given?.state && this.changeOf(mark));
  }

  // What transforms/formats/corrected/changes.py reads.
  changeOf({ number, state, given }) {
    const { sentence, words, owner, tag, entity, checked, removed } = state;
    if (!given) return removed ? undefined : { sentence, entity, ...(words.length ? { words } : { owner, tag }) };
    if (removed) return { mention: number, removed };
    const change = {
      ...(entity !== given.state.entity && { entity }),
      ...(!isSame(words, given.state.words) && { words }),
      ...(checked && { checked }),
    };
    return Object.keys(change).length ? { mention: number, ...change } : undefined;
  }

  // The opening of the saved file, which is all of it that an edit can change.
  opening() {
    const changes = this.changed().map((mark) => `\n  ${JSON.stringify(this.changeOf(mark))}`);
    return `{"prodrop_corrections": ${this.data.version},\n"reviewed": ${this.reviewed},\n"changes": [${changes}],\n`;
  }

  async file(opening) {
    const packed = Uint8Array.from(atob(this.data.original), (letter) => letter.charCodeAt(0));
    const original = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).blob();
    return new Blob([opening, `"checksum": "${this.data.checksum}",\n"document": `, original, "}\n"], { type: "application/json" });
  }
}
