// The pieces that several views share.

import { Refusal } from "./api.js";
import { h, nodes } from "./dom.js";
import { urlWith } from "./route.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./route.js").Route} Route */

/** @param {number} value */
export const count = (value) => value.toLocaleString("en-US");

/** @param {number | undefined} seconds */
export const time = (seconds) =>
  seconds ? `${new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ")} UTC` : "";

/** @param {string | undefined} text */
export const code = (text) => Boolean(text) && h("code", {}, text);

/** @param {string} href @param {Child} text */
export const link = (href, text) => h("a", { href }, text);

/** @param {Child} text */
export const note = (text) => h("p", { class: "note" }, text);

/** @param {"good" | "warning" | "bad" | "plain"} tone @param {string} text */
export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);

/** @param {[string, string][]} above Each is a URL and a name. @param {string} title */
export function heading(above, title) {
  document.title = `${title} · gluepot`;
  const trail = above.map(([href, name]) => [link(href, name), h("span", { "aria-hidden": "true" }, "/")]);
  return [
    above.length > 0 && h("nav", { class: "trail", "aria-label": "Breadcrumb" }, trail),
    h("h1", { tabindex: "-1" }, title),
  ];
}

/** @param {string} label @param {{id: string, href: string, text: string, current: boolean}[]} items */
export function tabs(label, items) {
  const links = items.map(({ id, href, text, current }) =>
    h("a", { id, href, "aria-current": current && "page" }, text),
  );
  return h("nav", { class: "tabs", "aria-label": label }, links);
}

/** A table that scrolls sideways by itself. @param {string[]} header @param {Child[][]} rows @param {string} ifEmpty */
export function grid(header, rows, ifEmpty) {
  if (rows.length === 0) return note(ifEmpty);
  const head = h(
    "tr",
    {},
    header.map((name) => h("th", { scope: "col" }, name)),
  );
  const body = rows.map((cells) =>
    h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h(
    "div",
    { class: "card scroller" },
    h("table", {}, h("thead", { tabindex: "-1" }, head), h("tbody", {}, body)),
  );
}

/** Leaves out the facts that have no value. @param {[string, Child][]} pairs */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => nodes(value).length > 0);
  return h(
    "dl",
    {},
    known.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/** The token of the page that is shown is in the URL, so the browser's Back gives the one before. @param {Route} route @param {string | undefined} next */
export function pager(route, next) {
  const links = nodes([
    route.query.page && h("a", { class: "button", href: urlWith(route, { page: "" }) }, "First page"),
    next && h("a", { class: "button", id: "next-page", href: urlWith(route, { page: next }) }, "Next page"),
  ]);
  return links.length > 0 && h("nav", { class: "pager", "aria-label": "Pages" }, links);
}

/** @param {unknown} error @param {Child} [place] Shows where the fault is. */
export function failure(error, place) {
  const content =
    error instanceof Refusal
      ? [h("p", {}, h("strong", {}, error.name), " ", error.message), place, error.hint && h("p", {}, error.hint)]
      : [h("p", {}, h("strong", {}, "This could not be loaded."), " Is the server running?"), note(String(error))];
  return h("div", { class: "callout bad", role: "alert" }, content);
}

/** Stands in for `content` until it arrives. @param {string} waiting @param {Promise<Child>} content */
export function later(waiting, content) {
  const slot = h("div", { "aria-busy": "true" }, note(waiting));
  content.catch(failure).then((child) => {
    slot.replaceChildren(...nodes(child));
    slot.removeAttribute("aria-busy");
  });
  return slot;
}
