// The reader's place on a page whose results a script draws. A browser restores it too early, before they are there.

/** Keeps values with this step of the browser's history, and nowhere else. */
export function remember(values) {
  try {
    history.replaceState({ ...history.state, ...values }, "");
  } catch {
    // A browser may refuse a very long text. Only the way back is lost.
  }
}

/** Scrolls back to where the reader left this step, once. */
export function restorePlace() {
  const place = history.state?.place;
  if (typeof place !== "number") return;
  scrollTo({ top: place, behavior: "instant" });
  remember({ place: null });
}

const rememberPlace = () => remember({ place: scrollY });
// As the click is on its way down, so before any script that follows the link by itself.
addEventListener("click", (event) => event.target.closest("a:not([download])") && rememberPlace(), true);
addEventListener("beforeunload", rememberPlace);
