// The files under search/. Whatever goes wrong here is thrown, so that it is never taken for "no report".

import { letters, shardOf } from "./words.js";

export const ROOT = new URL("../../", import.meta.url);
const PATIENCE_MS = 20000;
const BLANK_RECORD = { title: "", shortName: "", authors: [], year: null, venue: "" };

export const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);

/** The numbers of a list that is written as the gaps between them. */
export function fromGaps(gaps) {
  let number = 0;
  return gaps.map((gap) => (number += gap));
}

async function fetchFile(name) {
  const options = { cache: "no-cache", signal: AbortSignal.timeout(PATIENCE_MS) };
  const response = await fetch(new URL(`search/${name}.json`, ROOT), options);
  if (!response.ok) throw new Error(`search/${name}.json: HTTP ${response.status}`);
  return response.json();
}

/** The search files of one build. */
class Index {
  #files = new Map();

  constructor(facts) {
    Object.assign(this, facts);
  }

  async file(name) {
    if (!this.#files.has(name)) this.#files.set(name, fetchFile(name));
    const content = await this.#files.get(name);
    if (content.numbering !== this.numbering) throw new Error("the ledger was rebuilt meanwhile");
    return content;
  }

  shard(folder, key) {
    return this.file(`${folder}/${shardOf(key, this.shards)}`);
  }

  /** The numbers of the papers with this id or address. */
  async withId(key) {
    return own((await this.shard("names", key)).ids, key) ?? [];
  }

  /** The titles that start as this text does, each with its paper's number. Neither has spaces. */
  async titlesLike(text) {
    const head = letters(text, 0, this.titleHead);
    return (await this.shard("names", head)).titles.filter(([title]) => letters(title, 0, this.titleHead) === head);
  }

  /** The words from `first` to `last` and their neighbours, in "words" or "side-words", each with its papers. */
  async words(folder, first, last = first) {
    const starts = this.firstWords[folder];
    const files = [...starts.keys()].filter((at) => starts[at] <= last && !(starts[at + 1] <= first));
    return Object.assign({}, ...(await Promise.all(files.map(async (at) => (await this.file(`${folder}/${at}`)).words))));
  }

  /** Among others, the words that have this tail after their first letters. */
  async withTail(tail) {
    return (await this.file(`words/${shardOf(tail, this.firstWords.words.length)}`)).tails;
  }

  /** The results in `wanted` or `people`. They name no paper by its number, so any build's will do. */
  async others(name) {
    if (!this.#files.has(name)) this.#files.set(name, fetchFile(name));
    return (await this.#files.get(name)).results;
  }

  /** A list item. Its HTML was escaped by the build, like any page. */
  item(html) {
    const template = document.createElement("template");
    template.innerHTML = html.replaceAll("\0", () => ROOT.href);
    return template.content.firstElementChild;
  }

  async #ofPaper(number, list) {
    return (await this.file(`rows/${Math.floor(number / this.rowsPerFile)}`))[list][number % this.rowsPerFile];
  }

  /** What a citation is compared with. A merged paper has several records. */
  async records(number) {
    return (await this.#ofPaper(number, "records")).map((record) => ({ ...BLANK_RECORD, ...record }));
  }

  rows(numbers) {
    return Promise.all(numbers.map(async (number) => this.item(await this.#ofPaper(number, "rows"))));
  }
}

let opened;

/** Gives the index to `work`. After a failure, the next call starts afresh. */
export async function withIndex(work) {
  opened ??= fetchFile("index").then((facts) => new Index(facts));
  try {
    return await work(await opened);
  } catch (error) {
    opened = undefined;
    throw error;
  }
}
