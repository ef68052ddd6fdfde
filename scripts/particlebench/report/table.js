// Sorts and filters all results. Only a page of rows is in the document, so any size stays quick.
"use strict";

const PAGE_ROWS = 500;
const { columns, rows } = JSON.parse(document.getElementById("data").textContent);
const table = document.getElementById("rows");
const filter = document.getElementById("filter");
const more = document.getElementById("more");
const collator = new Intl.Collator("en", { numeric: true });
const numbers = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const entries = rows.map((cells) => ({
  cells,
  words: cells.filter((cell) => typeof cell === "string").join(" ").toLowerCase(),
}));
let limit = PAGE_ROWS;

function spell(value) {
  if (typeof value !== "number") return value ?? "";
  return value >= 1000 ? Math.round(value).toLocaleString("en") : numbers.format(value);
}

function show() {
  const words = filter.value.toLowerCase().split(/\s+/);
  const matching = entries.filter((entry) => words.every((word) => entry.words.includes(word)));
  const body = document.createElement("tbody");
  for (const { cells } of matching.slice(0, limit)) {
    const line = body.insertRow();
    cells.forEach((value, index) => {
      const cell = line.insertCell();
      cell.textContent = spell(value);
      if (columns[index].numeric) cell.className = "number";
    });
  }
  table.tBodies[0].replaceWith(body);
  more.hidden = matching.length <= limit;
  document.getElementById("count").textContent =
    `${spell(matching.length)} of ${spell(entries.length)} rows` +
    (more.hidden ? "" : `, showing the first ${spell(limit)}`);
}

function sortBy(index, header) {
  const direction = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of header.parentNode.children) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  entries.sort((first, second) => {
    const [a, b] = [first.cells[index], second.cells[index]];
    // Empty cells go last in both directions.
    if (a === null || b === null) return (a === null) - (b === null);
    return direction * (columns[index].numeric ? a - b : collator.compare(a, b));
  });
  show();
}

columns.forEach(({ title, numeric }, index) => {
  const header = table.tHead.rows[0].appendChild(document.createElement("th"));
  header.appendChild(document.createElement("button")).textContent = title;
  if (numeric) header.className = "number";
  header.addEventListener("click", () => sortBy(index, header));
});
filter.addEventListener("input", () => {
  limit = PAGE_ROWS;
  show();
});
more.addEventListener("click", () => {
  limit += PAGE_ROWS;
  show();
});
show();
