// Results as files for the reader to keep. They are made in the browser.

import { ROOT } from "./files.js";
import { element } from "./messages.js";

// As in formats/tables.py. Where the list separator is ";", a spreadsheet starts a new cell after each one.
const FORMULA_START = /^(?=['\s]*[-+=@－＋＝＠])|;(?=['"]*[-+=@－＋＝＠])/g;

/** Puts an apostrophe before whatever a spreadsheet would run as a formula. */
export const spreadsheetText = (text) => text.replace(FORMULA_START, "$&'");

/** Rows with the same keys, whose values are text or null. */
export function asCsv(rows) {
  const cell = (value) => `"${spreadsheetText(value ?? "").replaceAll('"', '""')}"`;
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.map(cell).join(",")}\n`).join("");
}

export const asJson = (value) => `${JSON.stringify(value, null, 1)}\n`;

/** The lines of a CSV file. A line break inside quotes starts none. */
function csvLines(text) {
  const lines = [];
  let isQuoted = false;
  for (const piece of text.split(/(?<=\n)/)) {
    lines.push(isQuoted ? lines.pop() + piece : piece);
    if (piece.split('"').length % 2 === 0) isQuoted = !isQuoted;
  }
  return lines;
}

/** The site's own ledger.csv or ledger.json, with only these papers and in their order. */
export async function partOfLedger(format, ids) {
  const response = await fetch(new URL(`ledger.${format}`, ROOT), { cache: "no-cache" });
  if (!response.ok) throw new Error(`ledger.${format}: HTTP ${response.status}`);
  const chosen = (items, idOf) => {
    const byId = new Map(items.map((item) => [idOf(item), item]));
    if (!ids.every((id) => byId.has(id))) throw new Error("the ledger was rebuilt meanwhile");
    return ids.map((id) => byId.get(id));
  };
  if (format === "json") {
    const ledger = await response.json();
    return asJson({ ...ledger, papers: chosen(ledger.papers, (paper) => paper.id) });
  }
  const [header, ...lines] = csvLines(await response.text());
  return header + chosen(lines, (line) => line.slice(0, line.indexOf(","))).join("");
}

function save(name, text) {
  const link = element("a", "");
  Object.assign(link, { download: name, href: URL.createObjectURL(new Blob([text])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** A button for each format. `make` gives the file's text for "csv" or "json". */
export function downloadButtons(label, name, make) {
  const failure = element("span", "");
  failure.role = "alert";
  const buttons = ["csv", "json"].map((format) => {
    const button = element("button", "", format.toUpperCase());
    button.ariaLabel = `${label} ${format.toUpperCase()}`;
    button.addEventListener("click", async () => {
      failure.textContent = "";
      try {
        save(`${name}.${format}`, await make(format));
      } catch {
        failure.textContent = "The file could not be made. Reload the page and try again.";
      }
    });
    return button;
  });
  return element("p", "downloads screen-only", label, ...buttons, failure);
}
