// What reference managers export: BibTeX, RIS and CSL JSON. Each entry is written out as an ordinary reference.

import { distinct } from "./words.js";

export const BIBTEX_START = /(?:^|(?<=\}))[ \t]*@([A-Za-z]+)\s*[{(]/gm;
export const RIS_START = /^ *TY {1,2}- /gm;
export const CSL_START = /^\s*(?:\[\s*)?\{\s*"/;
const RIS_LINE = /^ *([A-Z][A-Z0-9]) {1,2}-(?: (.*))?$/;

/** A pasted list that cannot be checked. The message says what to do. */
export class UnreadableError extends Error {}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const joined = (parts, between) => parts.filter(Boolean).join(between);

/** The letters of LaTeX text, without its commands, accents and braces. */
export function withoutLatex(text) {
  return text
    .replace(/\\bibitem\s*(?:\[[^\]]{0,500}\])?\s*\{[^}]{0,200}\}/g, "\n• ")
    .replace(/\\(ss|ae|oe|aa|o|l|i|j)(?![a-z]) ?/gi, "$1")
    .replace(/\\([&%#_$])/g, "$1")
    .replace(/\\[A-Za-z]+ *|\\[^A-Za-z]|[{}$]/g, "")
    .replaceAll("~", " ");
}

function writtenOut(authors, date, title, venue, ids) {
  const year = /\d{4}/.exec(date);
  const opening = joined([authors.join("; "), year && `(${year[0]})`], " ");
  return oneLine(joined([opening, title && `“${title}”`, venue, ...distinct(ids)], ". "));
}

/** A value in braces, in quotes or bare, and the place after it. */
function valueAt(entry, start) {
  const closer = { "{": "}", '"': '"' }[entry[start]];
  if (!closer) {
    const [bare] = /^[^,})\s]*/.exec(entry.slice(start));
    return [bare, start + bare.length];
  }
  let [at, depth] = [start + 1, 0];
  while (at < entry.length && (depth > 0 || entry[at] !== closer)) {
    depth += { "{": 1, "}": -1 }[entry[at]] ?? 0;
    at += entry[at] === "\\" ? 2 : 1;
  }
  return [entry.slice(start + 1, at), at + 1];
}

/** The reference in the entry that a text starts with, if it is one, and the text after it. */
export function bibtexEntry(entry) {
  const [start, type] = /^\s*@(\w+)\s*./.exec(entry);
  if (["comment", "string", "preamble"].includes(type.toLowerCase())) {
    return ["", start.endsWith("{") ? entry.slice(valueAt(entry, start.length - 1)[1]) : ""];
  }
  const fields = new Map();
  let rest = entry.slice(entry.indexOf(",") + 1);
  for (let found; (found = /^[\s,]*([\w:.+-]+)\s*=\s*/.exec(rest)); ) {
    const [name, [value, after]] = [found[1].toLowerCase(), valueAt(rest, found[0].length)];
    if (!fields.has(name)) fields.set(name, oneLine(withoutLatex(value)));
    // A field may lack its comma, be joined to more by "#", or be followed by comments.
    rest = rest.slice(after).replace(/^(?:\s*#[^,\n]*)?(?:[\s,]*%.*)*/, "");
  }
  const first = (...names) => names.map((name) => fields.get(name)).find(Boolean) ?? "";
  const ids = [first("doi"), first("eprint"), first("url", "howpublished")];
  const title = joined([first("title"), first("subtitle")], ": ");
  if (!title && !ids.some(Boolean)) return [oneLine(entry), ""];
  const [authors, venue] = [first("author", "editor").split(" and "), first("journal", "journaltitle", "booktitle", "note")];
  return [writtenOut(authors, first("year", "date"), title, venue, ids), rest.replace(/^[ \t\n,})]+/, "")];
}

/** The reference in the entry that a text starts with, and the text after it. */
export function risEntry(entry) {
  const [fields, lines] = [{}, entry.split("\n")];
  let tag = "TY";
  while (lines.length && tag !== "ER") {
    const line = lines.shift().trimEnd();
    const found = RIS_LINE.exec(line);
    if (found) (fields[(tag = found[1])] ??= []).push(found[2] ?? "");
    else fields[tag]?.push(`${fields[tag].pop()} ${line}`);
  }
  const first = (...tags) => fields[tags.find((one) => fields[one])]?.[0].trim() ?? "";
  const [title, ids] = [first("TI", "T1"), [first("DO"), first("UR")]];
  if (!title && !ids.some(Boolean)) return [oneLine(entry), ""];
  const authors = (fields.AU ?? fields.A1 ?? []).map((name) => name.trim());
  return [writtenOut(authors, first("PY", "Y1", "DA"), title, first("T2", "JF", "JO", "JA", "J2"), ids), lines.join("\n")];
}

/** A CSL value as text. Crossref writes a title as a list, and a date is a list of lists. */
function textOf(value) {
  if (Array.isArray(value)) return textOf(value[0]);
  return ["string", "number"].includes(typeof value) ? `${value}`.replace(/<\/?[a-z][^<>]*>/g, "") : "";
}

function cslReference(item) {
  const [title, ids] = [textOf(item?.title), [textOf(item?.DOI), textOf(item?.URL)]];
  if (!title && !ids.some(Boolean)) return JSON.stringify(item);
  const nameOf = (name) => joined([name, name?.literal, name?.family, name?.given].map(textOf), ", ");
  const authors = Array.isArray(item.author) ? item.author.map(nameOf) : [];
  const date = [item.issued, item.issued?.["date-parts"], item.issued?.raw, item.issued?.literal].map(textOf).find(Boolean);
  return writtenOut(authors, date ?? "", title, textOf(item["container-title"]), ids);
}

/** CSL JSON is one item, a list of them, or such a list under "items". */
export function cslReferences(text) {
  let read;
  try {
    read = JSON.parse(text);
  } catch {
    throw new UnreadableError("This looks like CSL JSON, but it is not valid JSON. Export it again.");
  }
  // JSON can spell half of a surrogate pair, which is no character.
  return [read, read.items, [read]].find(Array.isArray).map((item) => cslReference(item).replace(/\p{Cs}/gu, "\ufffd"));
}
