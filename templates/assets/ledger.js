// Search, filters and order on the ledger page. The address holds all three, and the page follows the address.

import { downloadButtons, partOfLedger } from "./search/downloads.js";
import { withIndex } from "./search/files.js";
import { afterPause, couldNotLoad, counted, element, newestOnly, summary } from "./search/messages.js";
import { restorePlace } from "./search/place.js";
import { select } from "./search/selection.js";

const form = document.getElementById("filters");
const [status, results, whole] = ["status", "results", "whole"].map((id) => document.getElementById(`ledger-${id}`));
// A ledger's own template may have no fold around the menus.
const menus = form.querySelector("details");
const fields = [...form.elements].filter((field) => field.name);
const facets = form.dataset.facets.split(" ");

function addressOf(parameters) {
  const kept = new URLSearchParams([...parameters].filter(([, value]) => value.trim()));
  return kept.size ? `./?${kept}` : "./";
}

function pageLink(text, page) {
  const [link, parameters] = [element("a", "", text), new URLSearchParams(location.search)];
  parameters.set("page", page);
  link.href = addressOf(parameters);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.href);
    status.focus();
    form.scrollIntoView();
  });
  return link;
}

function pager({ page, pages }) {
  const before = page > 1 ? pageLink("Previous", page - 1) : "";
  const after = page < pages ? pageLink("Next", page + 1) : "";
  const nav = element("nav", "pager", before, element("span", "", `Page ${page} of ${pages}`), after);
  nav.ariaLabel = "Pages of results";
  return nav;
}

/** "No report" is said only when the query itself finds nothing, never when a filter hides what it found. */
function said({ found, others, numbers, papers }) {
  if (!found) return element("p", "", `${numbers.length.toLocaleString("en")} of ${counted(papers, "paper")} in the ledger.`);
  if (numbers.length || !found.numbers.length) return summary({ ...found, numbers }, others);
  return element("p", "", `The filters hide the ${counted(found.numbers.length, "paper")} found.`);
}

function fill(message, ...shown) {
  status.replaceChildren(message);
  results.replaceChildren(...shown);
  results.ariaBusy = "false";
}

/** It asks the index that found the papers, since another build numbers them differently. */
function downloads({ index, numbers }) {
  return downloadButtons(`Download ${numbers.length === 1 ? "this paper" : `all ${numbers.length.toLocaleString("en")}`} as`, "papers", async (format) => {
    const { papers } = await index.file("papers");
    return partOfLedger(format, numbers.map((number) => papers[number]));
  });
}

function show(selection) {
  if (!selection) return fill("");
  const list = selection.rows.length ? element("ol", "listed", ...selection.rows) : "";
  const lists = selection.found?.exact ? [list, selection.others] : [selection.others, list];
  fill(said(selection), ...lists, selection.pages > 1 ? pager(selection) : "", list && downloads(selection));
  return restorePlace();
}

const load = newestOnly(
  (wish) => wish && withIndex((index) => select(index, wish)),
  show,
  () => fill(couldNotLoad()),
);

function followAddress() {
  const parameters = new URLSearchParams(location.search);
  for (const field of fields) {
    const value = parameters.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
    if (field.value !== value && facets.includes(field.name)) field.append(new Option(value, value, false, true));
  }
  form.elements.sort.value ||= "";
  const wish = {
    query: form.elements.q.value.trim(),
    filters: facets.map((name) => [name, parameters.get(name)]).filter(([, value]) => value),
    order: form.elements.sort.value,
    page: Math.max(1, parseInt(parameters.get("page"), 10) || 1),
  };
  const chosen = wish.filters.length + Boolean(wish.order);
  if (menus) menus.querySelector("summary span").textContent = chosen ? `(${chosen} set)` : "";
  whole.hidden = Boolean(wish.query || wish.filters.length || wish.order);
  results.ariaBusy = "true";
  if (whole.hidden && !status.textContent) status.append(element("p", "", "Searching…"));
  load(whole.hidden && wish);
}

function go(address, step = "pushState") {
  if (new URL(address, location).href !== location.href) history[step](null, "", address);
  followAddress();
}

/** The page lists only a facet's commonest values. The rest are fetched when the reader comes near its menu. */
async function completeMenu(menu) {
  const { values } = await withIndex((index) => index.file(`facets/${menu.name}`));
  const chosen = menu.value;
  const options = values.map(([value, label]) => new Option(label, value));
  if (chosen && !values.some(([value]) => value === chosen)) options.push(new Option(chosen, chosen));
  menu.replaceChildren(menu.options[0], ...options);
  menu.value = chosen;
}

// One stretch of typing is one step for the back button.
let typing = false;
const apply = (step) => go(addressOf(new FormData(form)), step);
const applyTyped = () => {
  if (form.elements.q.value === (new URLSearchParams(location.search).get("q") ?? "")) return;
  apply(typing ? "replaceState" : "pushState");
  typing = true;
};
const applyNow = (event) => {
  event.preventDefault();
  apply();
  typing = false;
};

form.elements.q.addEventListener("input", afterPause(applyTyped));
form.addEventListener("submit", applyNow);
form.addEventListener("change", (event) => event.target.name === "q" || applyNow(event));
form.addEventListener("reset", (event) => {
  for (const field of fields) field.value = "";
  applyNow(event);
});
for (const menu of form.querySelectorAll("select[data-partial]")) {
  let completing;
  // On failure the commonest values stay, and the next approach tries again.
  const complete = () => (completing ??= completeMenu(menu).catch(() => (completing = undefined)));
  for (const type of ["pointerenter", "focus"]) menu.addEventListener(type, complete);
}
addEventListener("popstate", () => {
  typing = false;
  followAddress();
});
// On a phone the menus would fill the first screen.
if (menus) menus.open = matchMedia("(min-width: 48rem)").matches;
form.hidden = false;
followAddress();
