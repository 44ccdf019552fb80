// The files under search/. Whatever goes wrong here is thrown, so that it is never taken for "no report".

import { letters, shardOf } from "./words.js";

export const ROOT = new URL("../../", import.meta.url);
const PATIENCE_MS = 20000;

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

  /** The number of the paper with the first of these ids that is known, or undefined. */
  async byId(keys) {
    const numbers = await Promise.all(keys.map(async (key) => own((await this.shard("names", key)).ids, key)));
    return numbers.find((number) => number !== undefined);
  }

  /** The papers with one of these whole titles, each given as its words without spaces. */
  async byTitle(titles) {
    const files = await Promise.all(titles.map((title) => this.shard("names", letters(title, 0, this.titleHead))));
    const named = [...new Set(files)].flatMap((file) => file.titles).filter(([title]) => titles.includes(title));
    return named.map(([title, author, year, number]) => ({ title, author, year, number }));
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

  async row(number) {
    const { rows } = await this.file(`rows/${Math.floor(number / this.rowsPerFile)}`);
    return this.item(rows[number % this.rowsPerFile]);
  }

  rows(numbers) {
    return Promise.all(numbers.map((number) => this.row(number)));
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
