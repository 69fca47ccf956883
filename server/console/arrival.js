// Where the focus and the window go in a new view.

/** @typedef {{top: number, href: string | null | undefined}} Place How far down the user was, and on which link. */

/** By entry of the browser's history. @type {Map<number, Place>} */
const places = new Map();
/** @type {number | undefined} */
let shownEntry;

// The browser would restore the place before the view has loaded.
history.scrollRestoration = "manual";

/** @returns {number} */
function currentEntry() {
  if (!history.state) history.replaceState(Math.random(), "");
  return history.state;
}

/** Notes the place in the view that is shown. After Back or Forward, gives the place to return to. */
export function depart() {
  if (shownEntry === undefined || shownEntry === currentEntry()) return undefined;
  places.set(shownEntry, { top: scrollY, href: document.activeElement?.getAttribute("href") });
  return places.get(currentEntry());
}

/**
 * Scrolls now, and again as late parts of the view arrive, unless the user has taken over.
 * @param {HTMLElement} main @param {() => void} scroll @param {AbortSignal} signal
 */
function holdWhileLoading(main, scroll, signal) {
  const observer = new MutationObserver(settle);
  const stop = () => observer.disconnect();
  function settle() {
    scroll();
    if (!main.querySelector("[aria-busy]")) stop();
  }
  observer.observe(main, { childList: true, subtree: true });
  for (const type of ["wheel", "pointerdown", "keydown"]) addEventListener(type, stop, { signal });
  signal.addEventListener("abort", stop);
  settle();
}

/**
 * @param {HTMLElement} main
 * @param {object} from
 * @param {string | undefined} from.focused The id of what had the focus. Absent on the first load, which leaves it alone.
 * @param {boolean} from.isPaging Whether the focus was in a pager.
 * @param {Place | undefined} from.place What `depart` gave.
 * @param {AbortSignal} signal
 */
export function arrive(main, { focused, isPaging, place }, signal) {
  shownEntry = currentEntry();
  const successor = document.getElementById(focused ?? "") ?? main.querySelector("h1");
  if (place) {
    const left = [...main.querySelectorAll("a")].find((link) => link.getAttribute("href") === place.href);
    (left ?? successor)?.focus({ preventScroll: true });
    return holdWhileLoading(main, () => scrollTo(0, place.top), signal);
  }
  const rows = isPaging && main.querySelector(".pager")?.previousElementSibling;
  if (rows) {
    rows.querySelector("thead")?.focus({ preventScroll: true });
    return holdWhileLoading(main, () => rows.scrollIntoView(), signal);
  }
  if (successor?.matches("h1")) scrollTo(0, 0);
  if (focused !== undefined) successor?.focus();
  main.querySelector("#outcome > *")?.scrollIntoView({ block: "nearest" });
}
