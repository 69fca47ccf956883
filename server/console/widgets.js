// The pieces that several views share.

import { NoAnswer, Refusal } from "./api.js";
import { h, nodes } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {"good" | "warning" | "bad" | "plain"} Tone */

/** @param {number} value */
export const count = (value) => value.toLocaleString("en-US");

/** @param {number} value @param {string} noun */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number | undefined} seconds */
export const time = (seconds) =>
  seconds ? `${new Date(seconds * 1000).toISOString().slice(0, 19).replace("T", " ")} UTC` : "";

/** A time that does not wrap, for a cell. @param {number | undefined} seconds */
export const timeCell = (seconds) => Boolean(seconds) && h("time", {}, time(seconds));

/** @param {string | undefined} text */
export const code = (text) => Boolean(text) && h("code", {}, text);

/** @param {string[]} texts */
export const codeList = (texts) => texts.map((text, i) => [i > 0 && ", ", code(text)]);

/** @param {string} href @param {Child} text */
export const link = (href, text) => h("a", { href }, text);

/** @param {Child} text */
export const note = (text) => h("p", { class: "note" }, text);

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => h("span", { class: `badge ${tone}` }, text);

/** @param {Tone} tone @param {Child[]} text */
export const callout = (tone, ...text) => h("p", { class: `callout ${tone}` }, text);

/** A callout of several parts. Each string or array becomes a paragraph. @param {Tone} tone @param {Child[]} parts */
export const longCallout = (tone, ...parts) =>
  h(
    "div",
    { class: `callout ${tone}`, role: tone === "bad" && "alert" },
    parts.map((part) => (!part || part instanceof Node ? part : h("p", {}, part))),
  );

/** @param {Child} text */
export const strong = (text) => h("strong", {}, text);

export const nullValue = () => h("i", { class: "note" }, "NULL");

/** @param {string} title @param {Child[]} content */
export const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);

/** @param {[string, string][]} above Each is a URL and a name. @param {string} title @param {Child} [below] */
export function heading(above, title, below) {
  document.title = `${title} · gluepot`;
  const trail = above.map(([href, name]) => [link(href, name), h("span", { "aria-hidden": "true" }, "/")]);
  return [
    above.length > 0 && h("nav", { class: "trail", "aria-label": "Breadcrumb" }, trail),
    h("h1", { tabindex: "-1" }, title),
    below && note(below),
  ];
}

/** @param {string} label @param {{id: string, href: string, text: string, current: boolean}[]} items */
export function tabs(label, items) {
  const links = items.map(({ id, href, text, current }) =>
    h("a", { id, href, "aria-current": current && "page" }, text),
  );
  return h("nav", { class: "tabs", "aria-label": label }, links);
}

/**
 * A table that scrolls sideways by itself.
 * @param {string[]} header @param {Child[][]} rows @param {string} ifEmpty
 * @param {string} [classes] With "stacked", a narrow window wraps each row's cells instead.
 */
export function grid(header, rows, ifEmpty, classes) {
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
    h("table", { class: classes }, h("thead", { tabindex: "-1" }, head), h("tbody", {}, body)),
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

/**
 * @param {string} title @param {Record<string, string> | undefined} parameters
 * @param {(value: string, name: string) => Child} cell
 */
export function parameterSection(title, parameters = {}, cell = code) {
  const rows = Object.keys(parameters)
    .sort()
    .map((name) => [code(name), cell(parameters[name], name)]);
  return rows.length > 0 && section(title, grid(["Name", "Value"], rows, "", "parameters stacked"));
}

/** @param {unknown} error @param {Child} [place] Shows where the mistake is. */
export function failure(error, place) {
  if (error instanceof Refusal) {
    return longCallout("bad", [strong(error.name), " ", error.message], ...nodes(place), error.hint);
  }
  const cause = error instanceof NoAnswer ? " Is the server running?" : " The console has a bug.";
  return longCallout("bad", [strong("This could not be loaded."), cause], note(String(error)));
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
