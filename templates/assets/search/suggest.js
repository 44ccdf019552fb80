// Results under a search box, as the reader types. The arrow keys move through them, and Escape closes them.

import { ROOT, withIndex } from "./files.js";
import { find } from "./find.js";
import { afterPause, couldNotLoad, element, newestOnly, summary } from "./messages.js";
import { otherResults } from "./others.js";

const SHOWN = 5;

async function suggestions(index, query) {
  const [found, others] = await Promise.all([find(index, query), otherResults(index, query)]);
  return { query, found, others, rows: await index.rows(found.numbers.slice(0, SHOWN)) };
}

function linkToAll(query) {
  const link = element("a", "", "Show all, with filters");
  link.href = new URL(`ledger/?${new URLSearchParams({ q: query })}`, ROOT);
  return element("p", "", link);
}

export function suggest(form) {
  const input = form.elements.q;
  const [status, results] = [element("div", "search-status"), element("div", "")];
  const panel = element("div", "suggestions", status, results);
  status.role = "status";
  form.append(panel);

  const fill = (said, ...shown) => {
    status.replaceChildren(said);
    results.replaceChildren(...shown);
    panel.classList.toggle("open", said !== "" && form.contains(document.activeElement));
  };
  const show = ({ query, found, others, rows }) => {
    const list = rows.length ? [element("ol", "listed", ...rows)] : [];
    // What only comes near must not stand before the very paper that is under way.
    fill(summary(found, others), ...(found.exact ? [...list, others] : [others, ...list]), ...(found.numbers.length > SHOWN ? [linkToAll(query)] : []));
  };
  const search = newestOnly(
    (query) => query && withIndex((index) => suggestions(index, query)),
    (result) => (result ? show(result) : fill("")),
    () => fill(couldNotLoad()),
  );
  const update = () => search(input.value.trim());
  const close = () => panel.classList.remove("open");

  input.addEventListener("input", afterPause(update));
  // A click inside the panel must not take the focus out of the form, which would close it.
  panel.tabIndex = -1;
  form.addEventListener("focusout", (event) => form.contains(event.relatedTarget) || close());
  form.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape" && panel.classList.contains("open")) {
      event.preventDefault();
      input.focus();
      close();
    } else if (step && status.textContent) {
      event.preventDefault();
      panel.classList.add("open");
      const stops = [input, ...panel.querySelectorAll("a")];
      stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    }
  });
  update();
}
