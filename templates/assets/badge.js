// The badge page: fills in the snippets for the paper that the reader picks.

import { ROOT, withIndex } from "./search/files.js";
import { find } from "./search/find.js";
import { afterPause, couldNotLoad, element, newestOnly, summary } from "./search/messages.js";

const [form, status, choices, title, image] = ["form", "status", "choices", "title", "image"].map((id) =>
  document.getElementById(`badge-${id}`),
);
const OFFERED = 5;

async function matches(index, query) {
  const found = await find(index, query);
  return { found, rows: await index.rows(found.numbers.slice(0, OFFERED)) };
}

function use(paper, name, answer) {
  for (const holder of document.querySelectorAll("[data-pattern]")) {
    holder.querySelector("code").textContent = holder.dataset.pattern.replaceAll(form.dataset.anyPaper, paper);
  }
  Object.assign(title, { href: new URL(`papers/${paper}/`, ROOT), textContent: name });
  Object.assign(image, { src: new URL(`badge/${paper}.svg`, ROOT), alt: answer });
  fill(element("p", "", `The snippets below are now for “${name}”.`));
}

function choose(row) {
  use(row.dataset.paper, row.querySelector("a").textContent, row.querySelector(".in-short").textContent);
}

/** A paper's page links here with its id. Anyone can write such a link, so only what the site answers is used. */
async function useLinked(id) {
  try {
    const response = await fetch(new URL(`papers/${encodeURIComponent(id)}/index.json`, ROOT));
    const paper = await response.json();
    use(paper.id, paper.title ?? paper.id, paper.answer);
  } catch {
    fill(element("p", "banner caution", `The paper in this link could not be loaded. The snippets below are for “${title.textContent}”.`));
  }
}

function choice(row) {
  const button = element("button", "", "Use this paper");
  button.addEventListener("click", () => {
    choose(row);
    title.focus();
  });
  row.append(button);
  return row;
}

function fill(message, ...shown) {
  status.replaceChildren(message);
  choices.replaceChildren(...shown);
}

function show(result) {
  if (!result) fill("");
  else if (result.found.exact && result.rows.length === 1) choose(result.rows[0]);
  else fill(summary(result.found), element("ol", "listed", ...result.rows.map(choice)));
}

const search = newestOnly(
  (query) => query && withIndex((index) => matches(index, query)),
  show,
  () => fill(couldNotLoad()),
);
const update = () => search(form.elements.paper.value.trim());

form.addEventListener("input", afterPause(update));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
form.hidden = false;
const linked = new URLSearchParams(location.search).get("paper");
if (linked) useLinked(linked);
