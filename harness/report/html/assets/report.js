// Sorts, filters and pages the report's tables. Without it, the page shows them whole.
"use strict";

document.documentElement.classList.add("scripted");

const collator = new Intl.Collator("en", { numeric: true });

function make(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Empty cells come last, whichever the direction. */
function sortRows(table, column, direction) {
  const keyed = Array.from(table.tBodies[0].rows, (row) => {
    const cell = row.cells[column];
    const order = cell.dataset.order;
    return { row, key: order === undefined ? cell.textContent : Number(order) };
  });
  keyed.sort(({ key: left }, { key: right }) => {
    if (left === "" || right === "") {
      return Number(left === "") - Number(right === "");
    }
    const numbers = typeof left === "number" && typeof right === "number";
    return direction * (numbers ? left - right : collator.compare(left, right));
  });
  const body = make("tbody");
  table.tBodies[0].replaceChildren();
  keyed.forEach(({ row }) => body.append(row));
  table.tBodies[0].replaceWith(body);
}

function addSorting(table, afterSorting) {
  const headings = Array.from(table.tHead.rows[0].cells);
  headings.forEach((heading, column) => {
    const button = make("button", { textContent: heading.textContent, title: "Sort" });
    heading.replaceChildren(button);
    button.addEventListener("click", () => {
      const rising = heading.getAttribute("aria-sort") !== "ascending";
      headings.forEach((other) => other.removeAttribute("aria-sort"));
      heading.setAttribute("aria-sort", rising ? "ascending" : "descending");
      sortRows(table, column, rising ? 1 : -1);
      afterSorting();
    });
  });
}

function rowText(row) {
  return Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
}

/** Adds the controls above a table, and returns the function that applies them. */
function addFilter(table) {
  const rows = () => Array.from(table.tBodies[0].rows);
  const page = Number(table.dataset.page);
  const search = make("input", { type: "search", placeholder: "Only rows with all these words" });
  search.setAttribute("aria-label", "Filter");
  const verdict = make("select");
  verdict.setAttribute("aria-label", "Verdict");
  const statuses = new Set(rows().map((row) => row.dataset.status).filter(Boolean));
  verdict.append(new Option("any verdict", ""), ...Array.from(statuses, (one) => new Option(one)));
  verdict.hidden = statuses.size === 0;
  const count = make("output");
  const more = make("button");

  function apply() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const all = rows();
    let matches = 0;
    for (const row of all) {
      const text = words.length > 0 ? rowText(row) : "";
      row.hidden =
        (verdict.value !== "" && row.dataset.status !== verdict.value) ||
        !words.every((word) => text.includes(word));
      matches += row.hidden ? 0 : 1;
      row.classList.toggle("later", matches > page);
    }
    count.textContent = `${matches} of ${all.length} rows`;
    more.hidden = matches <= page;
    more.textContent = table.classList.contains("whole")
      ? `Show only the first ${page}`
      : `Show those after the first ${page}`;
  }

  search.addEventListener("input", apply);
  verdict.addEventListener("change", apply);
  more.addEventListener("click", () => {
    table.classList.toggle("whole");
    apply();
  });
  const controls = make("div", { className: "controls" });
  controls.append(search, verdict, count, more);
  table.parentElement.before(controls);
  apply();
  return apply;
}

document.addEventListener("DOMContentLoaded", () => {
  for (const table of document.querySelectorAll("table[data-page]")) {
    addSorting(table, addFilter(table));
  }
});

window.addEventListener("beforeprint", () => {
  document.querySelectorAll("details").forEach((folded) => (folded.open = true));
});
