// "Check my references". The text stays in the page: only the ledger's own index files are fetched.

import { splitReferences } from "./search/bibliography.js";
import { asCsv, asJson, downloadButtons } from "./search/downloads.js";
import { UnreadableError } from "./search/exports.js";
import { withIndex } from "./search/files.js";
import { find } from "./search/find.js";
import { couldNotLoad, counted, element, newestOnly, noReport } from "./search/messages.js";
import { citedOnBoard } from "./search/others.js";
import { remember, restorePlace } from "./search/place.js";

const [form, text, file, status, results] = ["form", "text", "file", "status", "results"].map((id) =>
  document.getElementById(`references-${id}`),
);
const MOST_CHARS = 10_000_000;
const MOST_REFERENCES = 5000;
const MOST_CANDIDATES = 3;
const REASONS = {
  id: "Matched by its id.",
  title: "Matched by its title.",
  short_name: "Matched by its short name.",
  several: "It names more than one paper, or gives ids that disagree.",
  other_id: "The title agrees, but the DOI or arXiv id is another.",
  other_title: "The id is this paper’s, but the title does not bear that out.",
  other_authors: "The title agrees, but the authors do not.",
  other_year: "The title agrees, but the year does not.",
  other_venue: "The title agrees, but it is short, and the venue seems to be another.",
  joined: "This may be more than one reference. Number them, or put blank lines between them.",
  quoted: "It seems to be another work, whose title quotes this paper’s.",
  subtitle: "Only the main title could be compared.",
  similar: "The title is similar.",
  words: "Only some words could be compared.",
  address: "This address holds no id that the ledger knows. Give the paper’s title or DOI.",
  none: "No listed paper matches.",
};
const GROUPS = [
  { name: "with-report", heading: "With a report", has: (one) => one.status === "listed" },
  {
    name: "possible",
    heading: "Possibly listed",
    opening: () => element("p", "", "These may be other papers than yours, so their answers are not shown here."),
    has: (one) => one.status === "possible",
  },
  { name: "unchecked", heading: "Could not be checked", has: (one) => one.reason === "address" },
  { name: "without-report", heading: "Not found here", opening: noReport, has: (one) => one.reason === "none" },
];

const oneLine = (words) => words.replace(/\s+/g, " ").trim();

// One after another: hundreds of requests at once would make a browser drop some.
async function check(index, references) {
  const checked = [];
  for (const reference of references) {
    const found = await find(index, reference);
    const isListed = found.status === "listed";
    const rows = await index.rows(found.numbers.slice(0, isListed ? 1 : MOST_CANDIDATES));
    // A verdict beside a reference would be read as its own.
    if (!isListed) for (const row of rows) row.replaceChildren(...row.querySelectorAll(":scope > a, :scope > .note"));
    checked.push({ ...found, reference: oneLine(reference), rows, onBoard: isListed ? [] : await citedOnBoard(index, reference) });
  }
  return checked;
}

function item({ reference, reason, rows, onBoard }) {
  const said = reason === "none" ? "" : element("span", "reason", REASONS[reason]);
  const papers = [...rows, ...onBoard];
  return element("li", "", element("p", "cited", reference, " ", said), papers.length ? element("ol", "listed", ...papers) : "");
}

function downloadedRow({ reference, status, reason, rows: [row] }) {
  const words = (selector) => oneLine(row?.querySelector(selector)?.textContent ?? "") || null;
  return {
    text: reference,
    status,
    reason: REASONS[reason],
    paper: row?.dataset.paper ?? null,
    title: words("a"),
    answer: words(".in-short"),
    standing: [...(row?.querySelectorAll(".standing > *") ?? [])].map((part) => oneLine(part.textContent)).join("; ") || null,
    url: row?.querySelector("a").href ?? null,
  };
}

function fill(message, ...shown) {
  status.replaceChildren(message);
  results.replaceChildren(...shown);
}

function show(checked) {
  if (!checked.length) return fill(element("p", "lede", "There is no reference in this text."));
  const members = GROUPS.map(({ has }) => checked.filter(has));
  const sections = GROUPS.flatMap(({ name, heading, opening }, at) => {
    const list = element("ul", `references ${name}`, ...members[at].map(item));
    return members[at].length ? [element("h2", "", `${heading} (${members[at].length})`), opening?.() ?? "", list] : [];
  });
  const [listed, possible] = members.map(({ length }) => length);
  const count = `${listed} of ${counted(checked.length, "reference")} ${listed === 1 ? "has" : "have"} a report here`;
  const rows = checked.map(downloadedRow);
  const downloads = downloadButtons("Download the result as", "references", (format) =>
    format === "csv" ? asCsv(rows) : asJson({ references: rows }),
  );
  fill(element("p", "lede", possible ? `${count}, and ${possible} more may have.` : `${count}.`), downloads, ...sections);
  return restorePlace();
}

const run = newestOnly(
  (references) => references && withIndex((index) => check(index, references)),
  (checked) => checked && show(checked),
  () => fill(couldNotLoad()),
);

function refuse(why) {
  run(null);
  fill(element("p", "lede", why));
}

const refuseAsTooLong = () => refuse(`That is too long. Check at most ${counted(MOST_REFERENCES, "reference")}, or 10 MB, at a time.`);

function start() {
  if (text.value.length > MOST_CHARS) return refuseAsTooLong();
  try {
    const references = splitReferences(text.value);
    if (references.length > MOST_REFERENCES) return refuseAsTooLong();
    fill(element("p", "", `Checking ${counted(references.length, "reference")}…`));
    return run(references);
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    return refuse(error.message);
  }
}

/** Windows programs write UTF-16 with a mark at the start, or the old Western code page. */
function decoded(bytes) {
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  remember({ text: text.value, place: null });
  start();
});
file.addEventListener("change", async () => {
  const [chosen] = file.files;
  if (!chosen) return undefined;
  if (chosen.size > MOST_CHARS) return refuseAsTooLong();
  const content = decoded(new Uint8Array(await chosen.arrayBuffer()));
  if (content.startsWith("%PDF") || content.includes("\0")) {
    return refuse("This is not a text file. Open it, copy its references, and paste them here.");
  }
  text.value = content;
  return form.requestSubmit();
});
form.hidden = false;
if (history.state?.text) {
  text.value = history.state.text;
  start();
}
