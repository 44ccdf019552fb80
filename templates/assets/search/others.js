// Results that are no reports: papers on the board, and contributors.

import { idsIn } from "./ids.js";
import { element } from "./messages.js";
import { wordsOf } from "./words.js";

const MOST_SHOWN = 5;
const LETTERS_OF_A_TELLING_TITLE = 20;

const hasId = (result, text) => idsIn(text).some((key) => result.keys.includes(key));
const isQuotedIn = ({ title }, text) => title.length >= LETTERS_OF_A_TELLING_TITLE && wordsOf(text).join("").includes(title);

/** The papers on the board that a reference names, as list items. */
export async function citedOnBoard(index, reference) {
  const cited = (await index.others("wanted")).filter((result) => hasId(result, reference) || isQuotedIn(result, reference));
  return cited.map(({ html }) => index.item(html));
}

/** A list of those that a query names, or "" if there are none. */
export async function otherResults(index, query) {
  const words = wordsOf(query);
  const hasWords = (result) => words.length && words.every((word) => result.words.some((own) => own.startsWith(word)));
  const [wanted, people] = await Promise.all([index.others("wanted"), index.others("people")]);
  const found = [
    ...wanted.filter((result) => hasId(result, query) || hasWords(result) || isQuotedIn(result, query)),
    ...people.filter((result) => hasId(result, query) || hasWords(result)),
  ];
  return found.length ? element("ol", "listed others", ...found.slice(0, MOST_SHOWN).map(({ html }) => index.item(html))) : "";
}
