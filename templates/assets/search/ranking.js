// Search by words: the papers that have a query's words, best first.

import { fromGaps, own } from "./files.js";
import { distinct, hasDigit, letters, oneTypoApart, telling, yearOf } from "./words.js";

// Each word costs a file or more.
const MOST_WORDS = 8;
const FEW_WORDS = 4;
const MOST_RESPELLED = 2;
const SHORTEST_WITH_TYPO = 4;
// Whole numbers, so that Python and JavaScript break ties alike.
const WORTH = { words: { exact: 10, begun: 7 }, "side-words": { exact: 3, begun: 2 }, name: 15, near: 5 };
// Follows a word that is a paper's name.
const NAME_MARK = "!";

/** `worths` maps each paper's number to what one word of the query is worth to it. */
function add(worths, gaps, worth) {
  for (const number of fromGaps(gaps ?? [])) if (!worths.has(number)) worths.set(number, worth);
}

async function addWord(index, folder, word, worths = new Map()) {
  const mayBeBegun = [...word].length >= index.wordHead;
  const words = await index.words(folder, word, word + (mayBeBegun ? "\uffff" : NAME_MARK));
  add(worths, own(words, word + NAME_MARK), WORTH.name);
  add(worths, own(words, word), WORTH[folder].exact);
  if (mayBeBegun) {
    for (const other of Object.keys(words)) if (other.startsWith(word)) add(worths, words[other], WORTH[folder].begun);
  }
  return worths;
}

async function addNear(index, words, worths) {
  const lists = await Promise.all(words.map(async (word) => own(await index.words("words", word), word)));
  for (const gaps of lists) add(worths, gaps, WORTH.near);
}

/** Known words one typo away. With the typo in its head, a word is found by one of the tails it could have. */
async function respellings(index, word) {
  const head = index.wordHead;
  // A number that is one digit off belongs to another paper.
  if ([...word].length < SHORTEST_WITH_TYPO || hasDigit(word)) return [];
  const swapped = letters(word, head - 1, head) + letters(word, head + 1);
  const tails = [letters(word, head - 1), letters(word, head), letters(word, head + 1), swapped];
  const files = await Promise.all(tails.filter(Boolean).map((tail) => index.withTail(tail)));
  const start = letters(word, 0, head);
  const alike = Object.keys(await index.words("words", start, `${start}\uffff`)).filter((other) => other.startsWith(start));
  return distinct([...alike, ...files.flat()]).filter((other) => oneTypoApart(word, other) && !other.endsWith(NAME_MARK));
}

/** The papers that have at least so many of the required words. A rare word counts for more. */
function bestFirst(index, required, needed, optional = []) {
  const [counts, scores] = [new Map(), new Map()];
  for (const worths of required) for (const number of worths.keys()) counts.set(number, (counts.get(number) ?? 0) + 1);
  for (const [number, count] of counts) if (count >= needed) scores.set(number, 0);
  for (const worths of [...required, ...optional]) {
    const rarity = 32 - Math.clz32(index.papers / (worths.size || 1));
    for (const [number, score] of scores) scores.set(number, score + (worths.get(number) ?? 0) * rarity);
  }
  return [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || a - b);
}

const mainWorths = (index, words) => Promise.all(words.map((word) => addWord(index, "words", word)));

/** The papers that have two or more of the words in their titles and authors. */
export const withAnyTwo = async (index, words) => bestFirst(index, await mainWorths(index, words), 2);

/** The papers with every word (`exact`), or failing that with a typo, a year off by one, or most of the words. */
export async function byWords(index, typed) {
  const chosen = telling(typed).length ? telling(typed) : distinct(typed);
  const words = chosen.slice(0, MOST_WORDS).map((word) => `${yearOf(word) ?? word}`);
  const worths = await mainWorths(index, words);
  const [places, withAll] = [[...words.keys()], () => bestFirst(index, worths, words.length)];
  if (words.length <= FEW_WORDS || !withAll().length) {
    const rarest = places.filter((at) => !yearOf(words[at])).sort((a, b) => worths[a].size - worths[b].size);
    await Promise.all(rarest.slice(0, FEW_WORDS).map((at) => addWord(index, "side-words", words[at], worths[at])));
  }
  if (withAll().length) return { numbers: withAll(), exact: true };

  // Words that no paper has are the likeliest typos. Among many words, the others find the paper.
  const unknown = places.filter((at) => !worths[at].size);
  const mistyped = words.length <= FEW_WORDS ? (unknown.length ? unknown : places).slice(0, MOST_RESPELLED) : [];
  const nearWords = async (word, at) => {
    const year = yearOf(word);
    if (year) return [`${year - 1}`, `${year + 1}`];
    return mistyped.includes(at) ? respellings(index, word) : [];
  };
  await Promise.all(words.map(async (word, at) => addNear(index, await nearWords(word, at), worths[at])));
  if (withAll().length) return { numbers: withAll(), exact: false };

  // A year may be that of another version, and a very short word may be one that is still being typed.
  const [required, optional] = [[], []];
  words.forEach((word, at) => (yearOf(word) || [...word].length < index.wordHead ? optional : required).push(worths[at]));
  return { numbers: bestFirst(index, required, Math.ceil((2 * required.length) / 3), optional), exact: false };
}
