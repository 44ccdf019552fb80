// From a query or one reference to the papers that it names: listed, possible or not listed.
//
// The MCP server does the same in its resolver/, in files of the same names, and tests/mcp_server/resolver/vectors.yaml holds the
// two together. Change both or neither. "Listed" hands over a verdict, so any doubt makes a paper only "possible".

import { Citation } from "./citation.js";
import { LISTED, best, byDescription, byId } from "./comparison.js";
import { lookupKey } from "./ids.js";
import { byWords, withAnyTwo } from "./ranking.js";
import { distinct, hasDigit, telling } from "./words.js";

const MOST_CHARS = 20000;
const MOST_MENTIONS = 8;
const MOST_LINES = 8;
const MOST_PHRASES = 80;
const MOST_BY_TITLE = 8;
const MOST_BY_WORDS = 3;
const WORDS_OF_A_TITLE = 5;
const MOST_WORDS_OF_A_NAME = 4;
const NOTHING = { numbers: [], exact: false };

/** Only the first of `numbers` is meant by "listed". `exact` is false when the papers only come near. */
const found = (status, reason, numbers, exact = false) => ({ status, reason, numbers: distinct(numbers), exact });

async function byIds(index, citation) {
  const isStub = new Map();
  for (const { keys, stubs } of citation.mentions.slice(0, MOST_MENTIONS)) {
    for (const key of keys) {
      const numbers = await index.withId(key);
      for (const number of numbers) if (!isStub.has(number)) isStub.set(number, stubs.includes(key));
      if (numbers.length) break;
    }
  }
  const numbers = [...isStub.keys()];
  if (numbers.length !== 1) return numbers.length ? found("possible", "several", numbers) : null;
  const records = await index.records(numbers[0]);
  const { grade, reason } = best(records.map((record) => byId(citation, record, isStub.get(numbers[0]))));
  return grade >= LISTED ? found("listed", "id", numbers, true) : found("possible", reason, numbers);
}

/** The papers whose titles start as a phrase of the citation does: whole titles first, then the longest. */
async function withTitleBegun(index, citation) {
  const shared = new Map();
  const tryPhrase = async ([start, end]) => {
    const [letters, phrase] = [citation.words.slice(start).join(""), citation.words.slice(start, end).join("")];
    for (const [title, number] of await index.titlesLike(letters)) {
      let length = 0;
      while (length < title.length && title[length] === letters[length]) length += 1;
      const score = length + (length === title.length ? MOST_CHARS : 0);
      if (length >= Math.min(phrase.length, title.length)) shared.set(number, Math.max(score, shared.get(number) ?? 0));
    }
  };
  await Promise.all(citation.phrases().slice(-MOST_PHRASES).map(tryPhrase));
  return [...shared.keys()].sort((a, b) => shared.get(b) - shared.get(a) || a - b).slice(0, MOST_BY_TITLE);
}

/** The first name and some words of the longest phrase, which is likely to be the title. */
function keyWords(citation) {
  const phrases = citation.phrases().map((run) => telling(citation.words.slice(...run)));
  const longest = phrases.reduce((kept, next) => (next.length > kept.length ? next : kept), []);
  const words = distinct([...(phrases[0]?.slice(-1) ?? []), ...longest, ...phrases.flat()]);
  return words.filter((word) => !hasDigit(word)).slice(0, 1 + WORDS_OF_A_TITLE);
}

/** The papers with the first name and year of a reference that has no phrase as long as a title. */
async function byAuthorAndYear(index, citation) {
  const hasTitle = citation.phrases().some((run) => telling(citation.words.slice(...run)).length > MOST_WORDS_OF_A_NAME);
  if (!citation.years.length || hasTitle) return [];
  return (await withAnyTwo(index, [...keyWords(citation).slice(0, 1), `${citation.years[0]}`])).slice(0, MOST_BY_WORDS);
}

async function gradedPapers(index, citation, numbers) {
  const grade = async (number) => ({ number, ...best((await index.records(number)).map((one) => byDescription(citation, one))) });
  const graded = await Promise.all(distinct(numbers).map(grade));
  return graded.filter((one) => one.grade).sort((a, b) => b.grade - a.grade);
}

/** The papers to compare the citation with, and what a search by its words gave. It fetches no more than it takes. */
async function candidatesFor(index, citation) {
  const isShort = !citation.isReference && !citation.isDescribed;
  let ranked = isShort ? await byWords(index, citation.words) : NOTHING;
  if (ranked.exact) return [ranked.numbers.slice(0, MOST_BY_WORDS), ranked];
  const numbers = await withTitleBegun(index, citation);
  if ((await gradedPapers(index, citation, numbers))[0]?.grade >= LISTED) return [numbers, ranked];
  if (!isShort) numbers.push(...(await byAuthorAndYear(index, citation)));
  if (citation.isReference) return [[...numbers, ...(await withAnyTwo(index, keyWords(citation))).slice(0, MOST_BY_WORDS)], ranked];
  if (!isShort) ranked = await byWords(index, citation.words);
  return [[...numbers, ...ranked.numbers.slice(0, MOST_BY_WORDS)], ranked];
}

async function byDescribing(index, citation) {
  const [candidates, ranked] = await candidatesFor(index, citation);
  let graded = await gradedPapers(index, citation, candidates);
  if (graded[0]?.grade >= LISTED) {
    // A namesake must not win only because its record has no venue to disagree with.
    const isEqual = ({ grade, reason }) => grade === graded[0].grade || reason === "other_venue";
    const equals = graded.filter(isEqual).map(({ number }) => number);
    const numbers = [...equals, ...(ranked.exact ? ranked.numbers : [])];
    return equals.length > 1 ? found("possible", "several", numbers, true) : found("listed", graded[0].reason, numbers, true);
  }
  if (ranked.exact) graded = graded.filter(({ number }) => ranked.numbers.includes(number));
  const numbers = [...graded.map(({ number }) => number), ...ranked.numbers];
  return numbers.length ? found("possible", graded[0]?.reason ?? "words", numbers, ranked.exact) : found("not_listed", "none", []);
}

async function asOneReference(index, text, citation) {
  const known = await index.withId(lookupKey(text));
  if (known.length === 1) {
    // An alias or the ledger's own id can also be a word to search for.
    const ranked = citation.mentions.length ? NOTHING : await byWords(index, citation.words);
    return found("listed", "id", [...known, ...(ranked.exact ? ranked.numbers : [])], true);
  }
  const withId = await byIds(index, citation);
  if (withId?.status === "listed") return withId;
  const described = await byDescribing(index, citation);
  if (withId) return found("possible", withId.reason, [...described.numbers, ...withId.numbers]);
  const kinds = distinct(citation.mentions.map(({ kind }) => kind)).join();
  return kinds === "address" && !citation.isDescribed && !described.numbers.length ? found("not_listed", "address", []) : described;
}

/** The paper that each line names by itself. A list of bare titles can look like one wrapped title. */
async function byLines(index, text) {
  const lines = await Promise.all(text.split("\n", MOST_LINES).map((line) => byDescribing(index, new Citation(line, ""))));
  return lines.filter(({ status }) => status === "listed").map(({ numbers }) => numbers[0]);
}

/** An id never matches nearly: that would be another paper. */
export async function find(index, typed) {
  const text = typed.slice(0, MOST_CHARS);
  const citation = new Citation(text, index.baseUrl);
  const answer = await asOneReference(index, text, citation);
  if (answer.status === "listed" && citation.isJoined) return found("possible", "joined", answer.numbers);
  const mayBeList = !answer.numbers.length && text.includes("\n") && !citation.isReference;
  const numbers = mayBeList ? await byLines(index, text) : [];
  return numbers.length ? found("possible", "joined", numbers) : answer;
}
