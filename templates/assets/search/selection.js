// One page of the whole ledger, for a query, filters and an order.

import { fromGaps } from "./files.js";
import { find } from "./find.js";
import { otherResults } from "./others.js";

const PER_PAGE = 20;
// Fewer for a query, which has fetched the files for its words already.
const PER_PAGE_OF_QUERY = 8;
const PER_PAGE_OF_NEAR_MATCHES = 5;

async function papersWith(index, facet, value) {
  const { values = [], spellings = [] } = index.facets.includes(facet) ? await index.file(`facets/${facet}`) : {};
  const usual = new Map(spellings).get(value) ?? value;
  return new Set(fromGaps(values.find(([known]) => known === usual)?.[2] ?? []));
}

async function inOrder(index, found, order) {
  if (found && !order) return found.numbers;
  const { papers } = await index.file(`orders/${order || "updated"}`);
  const matching = found && new Set(found.numbers);
  return matching ? papers.filter((number) => matching.has(number)) : papers;
}

export async function select(index, { query, filters, order, page }) {
  const found = query ? await find(index, query) : null;
  const [ordered, ...allowed] = await Promise.all([
    inOrder(index, found, order),
    ...filters.map(([facet, value]) => papersWith(index, facet, value)),
  ]);
  const numbers = ordered.filter((number) => allowed.every((papers) => papers.has(number)));
  const size = found ? (found.exact ? PER_PAGE_OF_QUERY : PER_PAGE_OF_NEAR_MATCHES) : PER_PAGE;
  const pages = Math.max(1, Math.ceil(numbers.length / size));
  const shownPage = Math.min(page, pages);
  const rows = await index.rows(numbers.slice((shownPage - 1) * size, shownPage * size));
  const others = query && shownPage === 1 ? await otherResults(index, query) : "";
  return { index, found, others, numbers, rows, pages, page: shownPage, papers: index.papers };
}
