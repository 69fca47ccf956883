// Keeps a part of a view up to date, without disturbing its reader.

import { NoAnswer } from "./api.js";
import { h, nodes } from "./dom.js";
import { wantedPage } from "./pages.js";
import { failure, note } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @template Data
 * @typedef {object} Source
 * @property {() => Promise<Data>} read It is called all the time.
 * @property {(data: Data) => Child | Promise<Child>} draw It is called whenever the version has changed.
 * @property {(data: Data) => string} [version] By default, the data as JSON.
 */

const REFRESH_MILLIS = 1500;
const SILENCE_MILLIS = 5000;
const CURRENT = "Kept up to date.";
const UNREACHABLE = "The server is unreachable, so what follows may be out of date. The console keeps trying.";
const SILENT = "The server has not answered yet, so what follows may be out of date.";

/** Why `part` must hold still, if it must. @param {HTMLElement} part */
function reasonToPause(part) {
  const selection = getSelection();
  if (selection && !selection.isCollapsed && selection.containsNode(part, true)) return "text is selected";
  if (part.matches(":has(input:focus)")) return "a field has the focus";
  if (part.matches(":has(a:hover)")) return "you point at a link";
  return part.matches(":has(a:focus-visible)") && "a link has the focus";
}

/** What the reader has scrolled to stays where it is, if its id recurs. @param {HTMLElement} part @param {Child} content */
function replaceInPlace(part, content) {
  /** @param {Element} element */
  const topOf = (element) => element.getBoundingClientRect().top;
  const marks = [...part.querySelectorAll("[id]")];
  const firstInView = marks.findIndex((mark) => topOf(mark) >= 0);
  const held = firstInView > 0 && { id: marks[firstInView].id, top: topOf(marks[firstInView]) };
  const left = part.querySelector(".scroller")?.scrollLeft;

  part.replaceChildren(...nodes(content));
  part.querySelector(".scroller")?.scrollTo({ left });
  const successor = held && document.getElementById(held.id);
  if (successor) scrollBy(0, topOf(successor) - held.top);
}

/**
 * Shows the source, below a line that says if it is paused, or if the server does not answer.
 * @template Data
 * @param {Source<Data>} source @param {AbortSignal} signal Ends it.
 */
export async function live({ read, draw, version = JSON.stringify }, signal) {
  const first = await read();
  let shown = version(first);
  const part = h("div", { class: "live" }, await draw(first));
  const status = h("p", { class: "note status", role: "status" }, CURRENT);

  /** @param {string} next @param {Child} content */
  const offer = (next, content) => {
    if (next === shown || reasonToPause(part)) return;
    shown = next;
    replaceInPlace(part, content);
  };
  /** @param {string} text */
  const say = (text) => {
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("stale", text === UNREACHABLE || text === SILENT);
  };
  /** It reads during a pause too, to know whether the server answers. */
  const update = async () => {
    try {
      const data = await read();
      const next = version(data);
      if (next !== shown && !reasonToPause(part)) offer(next, await draw(data));
    } catch (error) {
      if (error instanceof NoAnswer) return UNREACHABLE;
      offer(String(error), failure(error));
    }
    const reason = reasonToPause(part);
    return reason ? `Paused while ${reason}.` : CURRENT;
  };
  const tick = async () => {
    if (signal.aborted) return;
    if (!document.hidden) {
      const silence = setTimeout(say, SILENCE_MILLIS, SILENT);
      say(await update());
      clearTimeout(silence);
    }
    setTimeout(tick, REFRESH_MILLIS);
  };
  setTimeout(tick, REFRESH_MILLIS);
  return [status, part];
}

/**
 * For a list with the newest first, whose later pages would shift with each new item.
 * @template Data
 * @param {Source<Data>} source @param {import("./route.js").Route} route @param {AbortSignal} signal
 */
export async function liveOnFirstPage(source, route, signal) {
  if (wantedPage(route) === 1) return live(source, signal);
  return [note("Paused until you return to the first page."), await source.draw(await source.read())];
}
