"use strict";
const PAGE = 15;
const [filters, search, side, found, more] = ["filters", "search", "side", "found", "more"].map((id) =>
  document.getElementById(id),
);
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/’/g, "'").toLowerCase();
const rows = [...document.querySelectorAll(".row")].map((element) => ({
  element,
  kinds: element.dataset.kinds.split(" "),
  text: plain([...element.querySelectorAll(".text, .group")].map((part) => part.textContent).join(" ")),
}));
let limit = PAGE;

function show() {
  const words = plain(search.value).split(/\s+/);
  const matches = rows.filter(
    (row) => (!side.value || row.kinds.includes(side.value)) && words.every((word) => row.text.includes(word)),
  );
  const shown = new Set(matches.slice(0, limit));
  for (const row of rows) row.element.hidden = !shown.has(row);
  found.textContent = `${matches.length} of ${rows.length}`;
  more.hidden = matches.length <= limit;
  return matches;
}

// The trees are SVG that sentree drew and escaped, kept as gzip until they are asked for.
async function openTrees(element) {
  const packed = element.dataset.trees;
  if (!packed) return;
  delete element.dataset.trees;
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  element.insertAdjacentHTML("beforeend", await new Response(unpacked).text());
}

filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("input", () => {
  limit = PAGE;
  show();
});
more.addEventListener("click", () => {
  const next = limit;
  limit += 3 * PAGE;
  show()[next].element.querySelector("summary").focus();
});
for (const { element } of rows) element.addEventListener("toggle", () => openTrees(element));
filters.hidden = false;
show();
