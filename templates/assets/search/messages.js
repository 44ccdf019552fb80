// What search says. The sentences that could be mistaken for a verdict come from the page, where a theme can change them.

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const ADVICE = " The paper may still have a report: search for its title or its DOI.";

const fromPage = (id) => document.getElementById(id).content.cloneNode(true);

export const couldNotLoad = () => fromPage("search-failed");
export const noReport = () => fromPage("search-no-report");

/** What stands above the results of a query. */
export function summary({ numbers, exact, reason }, others) {
  if (others && !numbers.length) return element("p", "", "No report matches, but this does:");
  if (reason === "address") return element("p", "", element("strong", "", "This address holds no id that the ledger knows."), ADVICE);
  if (!numbers.length) return noReport();
  return exact ? element("p", "", `${counted(numbers.length, "paper")} found.`) : fromPage("search-near");
}

/** Wraps a task so that, of several runs under way, only the newest shows what it got. */
export function newestOnly(task, show, showFailure) {
  let newest = 0;
  return async (...given) => {
    const turn = (newest += 1);
    try {
      const result = await task(...given);
      if (turn === newest) show(result);
    } catch {
      if (turn === newest) showFailure();
    }
  };
}

export function afterPause(action, milliseconds = 200) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
