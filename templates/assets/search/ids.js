// The ids that a text holds, each in the one spelling under which it is looked up, as in formats/paper_ids.py.

import { distinct } from "./words.js";

const ARXIV = new RegExp(
  "^(?:arxiv(?: preprint arxiv)?[: ] ?|(?:https?://)?(?:www\\.|export\\.)?arxiv\\.org/(?:abs|pdf|html)/|10\\.48550/arxiv\\.)?" +
    "(?:(?<month>\\d{4})\\.(?<number>\\d{4,5})|(?<archive>[a-z]+(?:-[a-z]+)?)(?:\\.[a-z-]{2,})?/(?<old>\\d{7}))" +
    "(?:v\\d+)?(?:\\.pdf)?/?(?: ?\\[[a-z.-]+\\])?(?:[?#].*)?\\.?$",
);
const DOI_PREFIX = /^(?:doi[: ] ?)?(?:(?:https?:\/\/)?(?:dx\.|www\.)?doi\.org\/)?/;
const DOI = /^10\.\d{4,9}(?:\.\d+)*\/\S+$/;
// A line may break anywhere in a DOI. What follows is taken for more of it if it has a digit, or ends the text.
const DOI_IN_TEXT =
  /\b(1\s?0\s?\.\s?(?:\d\s?){4,9}(?:\.\d+)*(?:\/|%2f)\s?[^\s"]+)((?:\s(?!https?:|doi|arxiv|www\.|10\.\d{4,9}\/|\(\d{4}\)\.?(?:\s|$))(?:[^\s"]*\d[^\s"]*|(?<=\n)[^\s"]+$)){0,3})/gi;
const ARXIV_IN_TEXT =
  /(?:(?<![\w./])|(?<=(?:abs|pdf|html|papers|overview)\/))(\d{4}\.\s?\d{4,5}|[a-z-]{2,20}(?:\.[a-z-]{2,20})?\/\s?\d{7})(?!\d)(?:v\d+)?/gi;
const ADDRESS = /(?:https?:\/\/|\bwww\.|(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|edu|gov|io|co)\/)\S*/gi;
const PAGE_ENDING =
  /(?:v\d+)?(?:[./](?:full|fulltext|full-text|short|long|abstract|abs|e?pdf|epub|html|meta|summary|references))*\/?$/;
// Publishers whose addresses hold the end of the DOI, with the start that they leave out.
const IMPLIED_DOIS = [
  [/nature\.com\/articles\/([a-z0-9.-]+?)(?:\.pdf)?(?:[/?]|$)/, "10.1038/"],
  [/nber\.org\/(?:papers|system\/files\/working_papers)\/([a-z]\d+)/, "10.3386/"],
  [/aclanthology\.org\/([a-z0-9.-]+?)(?:\.pdf)?(?:[/?]|$)/, "10.18653/v1/"],
  [/jstor\.org\/stable\/(?:pdf\/)?(\d+)(?:\.pdf|\?|$)/, "10.2307/"],
  [/ssrn\.com\/.*abstract(?:_id)?=(\d+)/, "10.2139/ssrn."],
  [/elifesciences\.org\/articles\/(\d+)/, "10.7554/elife."],
  [/zenodo\.org\/records?\/(\d+)/, "10.5281/zenodo."],
  [/psyarxiv(?:\.com)?\/([a-z0-9]{5})\b/, "10.31234/osf.io/"],
];

const folded = (text) => text.normalize("NFKC").toLowerCase().trim().split(/\s+/).join(" ");

function unquoted(text) {
  return text.replace(/(?:%[0-9a-f]{2})+/g, (run) => {
    const bytes = Uint8Array.from(run.slice(1).split("%"), (hex) => parseInt(hex, 16));
    return new TextDecoder().decode(bytes).toLowerCase();
  });
}

function arxivId(bare) {
  const { month, number, archive, old } = ARXIV.exec(bare)?.groups ?? {};
  if (old) return `${archive}/${old}`;
  if (!month || month < "0704" || month.slice(2) < "01" || month.slice(2) > "12") return null;
  return number.length === (month >= "1501" ? 5 : 4) ? `${month}.${number}` : null;
}

/** The bare arXiv id or DOI, or null if the text is neither. */
export function standardId(text) {
  const bare = unquoted(folded(text).replace(DOI_PREFIX, ""));
  const doi = bare.replace(/[.,;]+$/, "");
  return arxivId(bare) ?? (DOI.test(doi) ? doi : null);
}

export function lookupKey(text) {
  return standardId(text) ?? folded(text);
}

const addressKey = (address) => address.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|#.*/g, "").replace(/[/.,;)>]+$/, "");

/** Whether a look-up key is a "doi", an "arxiv" id or something else. */
export function kindOf(key) {
  if (standardId(key) !== key) return "other";
  return key.startsWith("10.") ? "doi" : "arxiv";
}

/** A DOI may itself end in a bracket, so it is tried with and without what a sentence or an address adds. */
function doiReadings(doi) {
  const whole = doi.replace(/\s/g, "").toLowerCase();
  const cut = whole.replace(/[?#&].*|\]\(.*/, "");
  const unclosed = cut.replace(/[)\]}>'”’.,;:]+$/, "");
  const readings = [whole, cut, cut.replace(/[)\]}>][.,;:]*$/, ""), unclosed, unclosed.replace(PAGE_ENDING, "")];
  // Oxford's addresses add a number of their own.
  readings.push(unclosed.replace(/^(10\.1093\/.+\/.+)\/\d+$/, "$1"));
  return readings.map(standardId).filter(Boolean);
}

/** `stubs` are the readings that stop at a line's end although the DOI may go on. They could be another paper's. */
function doiMention([, start, more]) {
  const [pieces, keys, stubs] = [more.match(/\s\S+/g) ?? [], [], []];
  for (let count = pieces.length; count >= 0; count -= 1) {
    const readings = doiReadings(start + pieces.slice(0, count).join(""));
    if (pieces[count]?.startsWith("\n")) stubs.push(...readings.filter((key) => !keys.includes(key)));
    keys.push(...readings);
  }
  return { kind: keys.some((key) => kindOf(key) === "arxiv") ? "arxiv" : "doi", keys: distinct(keys), stubs };
}

function addressMention(address, baseUrl) {
  const [key, ownPages] = [addressKey(address), `${addressKey(baseUrl)}/papers/`];
  const keys = [key, key.split("?")[0].replace(/\/+$/, "")];
  // Another site's /papers/<id>/ names another paper, so only this ledger's own pages count.
  if (key.startsWith(ownPages)) keys.push(lookupKey(key.slice(ownPages.length).split(/[/?]/)[0]));
  for (const [pattern, start] of IMPLIED_DOIS) if (pattern.test(key)) keys.push(start + pattern.exec(key)[1]);
  return { kind: "address", keys: distinct(keys), stubs: [] };
}

/** The ids and addresses in a text, each with the keys that it may stand for, and the text without them. */
export function mentionsIn(text, baseUrl = "") {
  const mentions = [...text.matchAll(DOI_IN_TEXT)].map(doiMention);
  const rest = text.replace(DOI_IN_TEXT, "\0").replace(ARXIV_IN_TEXT, (found, id) => {
    const key = standardId(id.replace(/\s/g, ""));
    if (key) mentions.push({ kind: "arxiv", keys: [key], stubs: [] });
    return key ? "\0" : found;
  });
  for (const found of rest.match(ADDRESS) ?? []) if (!found.includes("\0")) mentions.push(addressMention(found, baseUrl));
  return [mentions, rest.replace(ADDRESS, "\0").replaceAll("\0", " ; ")];
}

/** Every key under which the text, or an id in it, could be looked up. */
export const idsIn = (text) => [lookupKey(text), ...mentionsIn(text)[0].flatMap(({ keys }) => keys)];
