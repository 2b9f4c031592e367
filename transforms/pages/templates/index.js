"use strict";
// Searches and sorts the index, and shows it a few hundred rows at a time.
const PAGE = 500;
const body = document.querySelector("tbody");
const [search, found, more] = ["search", "found", "more"].map((id) => document.getElementById(id));
const rows = [...body.rows].map((element) => {
  const cells = [...element.cells].map((cell) => cell.textContent);
  return { element, cells, words: folded(`${cells[0]} ${cells[1]}`) };
});
let limit = PAGE;

function show() {
  const wanted = folded(search.value).split(/\s+/);
  const matches = rows.filter((row) => wanted.every((word) => row.words.includes(word)));
  body.replaceChildren(...matches.slice(0, limit).map((row) => row.element));
  body.className = "paged";
  more.hidden = matches.length <= limit;
  found.value = search.value ? `${matches.length} of ${rows.length}` : "";
}

function sortBy(header) {
  const isNumber = header.classList.contains("number");
  const descending = header.ariaSort ? header.ariaSort === "ascending" : isNumber;
  for (const other of header.parentElement.cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
  const { compare } = new Intl.Collator(header.closest("table").dataset.collation, { numeric: true });
  const value = ({ cells }) => (isNumber ? cells[header.cellIndex].replaceAll(",", "") : cells[header.cellIndex]);
  rows.sort((one, other) => (descending ? -1 : 1) * compare(value(one), value(other)));
  show();
}

for (const header of document.querySelectorAll("th")) header.addEventListener("click", () => sortBy(header));
search.addEventListener("input", () => { limit = PAGE; show(); });
more.addEventListener("click", () => { limit += PAGE; show(); });
show();
