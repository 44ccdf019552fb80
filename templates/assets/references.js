// "Check my references". The text stays in the page: only the ledger's own index files are fetched.

import { splitReferences } from "./search/bibliography.js";
import { citedPapers } from "./search/cited.js";
import { withIndex } from "./search/files.js";
import { couldNotLoad, counted, element, newestOnly, noReport } from "./search/messages.js";
import { citedOnBoard } from "./search/others.js";

const [form, text, file, status, results] = ["form", "text", "file", "status", "results"].map((id) =>
  document.getElementById(`references-${id}`),
);
const QUOTED_CHARS = 300;
const MATCHED = { id: "Matched by its id", title: "Matched by its title; check that it is the same paper" };

// One after another: hundreds of requests at once would make a browser drop some.
async function check(index, references) {
  const checked = [];
  for (const reference of references) {
    const { by, numbers } = await citedPapers(index, reference);
    const onBoard = numbers.length ? [] : await citedOnBoard(index, reference);
    checked.push({ reference, by, rows: await index.rows(numbers), onBoard });
  }
  return checked;
}

function item({ reference, by, rows, onBoard }) {
  const quoted = reference.length > QUOTED_CHARS ? `${reference.slice(0, QUOTED_CHARS)}…` : reference;
  if (!rows.length) return element("li", "", quoted, onBoard.length ? element("ol", "listed", ...onBoard) : "");
  return element("li", "", element("ol", "listed", ...rows), element("p", "note", `${MATCHED[by]}: ${quoted}`));
}

function fill(message, ...shown) {
  status.replaceChildren(message);
  results.replaceChildren(...shown);
}

function show(checked) {
  const [found, others] = [true, false].map((has) => checked.filter(({ rows }) => rows.length > 0 === has));
  const withReport = [element("h2", "", "With a report"), element("ul", "with-report", ...found.map(item))];
  const without = [element("h2", "", "Not found here"), noReport(), element("ul", "without-report", ...others.map(item))];
  const verb = found.length === 1 ? "has" : "have";
  const count = `${found.length} of ${counted(checked.length, "reference")} ${verb} a report here.`;
  const said = checked.length ? count : "There is no reference in this text.";
  fill(element("p", "lede", said), ...(found.length ? withReport : []), ...(others.length ? without : []));
}

const run = newestOnly(
  (references) => withIndex((index) => check(index, references)),
  show,
  () => fill(couldNotLoad()),
);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const references = splitReferences(text.value);
  fill(element("p", "", `Checking ${counted(references.length, "reference")}…`));
  run(references);
});
file.addEventListener("change", async () => {
  if (!file.files.length) return;
  text.value = await file.files[0].text();
  form.requestSubmit();
});
form.hidden = false;
