// Cuts a listing into numbered pages.

import { h } from "./dom.js";
import { go, urlWith } from "./route.js";
import { count } from "./widgets.js";

/** @typedef {import("./route.js").Route} Route */

/** @param {Route} route */
export const wantedPage = (route) => Math.max(1, parseInt(route.query.page ?? "") || 1);

/**
 * The page that the route names, or the last one. Reads all that comes before it, since a token cannot lead backwards, and one
 * item past the page, since a token does not promise that more follow.
 * @template Item
 * @param {AsyncIterable<Item> | Iterable<Item>} listing @param {number} size @param {Route} route
 * @param {number} number The page at which `listing` starts.
 */
export async function pageOf(listing, size, route, number = 1) {
  let isLast = true;
  /** @type {Item[]} */
  let items = [];
  for await (const item of listing) {
    if (items.length === size) {
      isLast = number < wantedPage(route);
      if (!isLast) break;
      number += 1;
      items = [];
    }
    items.push(item);
  }
  const before = (number - 1) * size;
  const range = `Rows ${count(before + 1)}–${count(before + items.length)}`;
  return { items, pager: (number > 1 || !isLast) && pager(route, number, isLast, range) };
}

/** @param {Route} route @param {number} page */
const pageUrl = (route, page) => urlWith(route, { page: page > 1 ? String(page) : "" });

/** @param {Route} route @param {number} number */
function pageField(route, number) {
  const field = h("input", { id: "wanted-page", type: "number", min: "1", required: "", value: String(number) });
  const form = h("form", {}, h("label", {}, "Page ", field), h("button", { id: "go-to-page", class: "button" }, "Go"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(pageUrl(route, field.valueAsNumber));
  });
  return form;
}

/** @param {Route} route @param {number} number @param {boolean} isLast @param {string} range */
function pager(route, number, isLast, range) {
  /** @param {string} id @param {string} text @param {number} page */
  const turn = (id, text, page) => h("a", { class: "button", id, href: pageUrl(route, page) }, text);
  return h(
    "nav",
    { class: "pager", "aria-label": "Pages" },
    h("span", { class: "note" }, range),
    pageField(route, number),
    number > 2 && turn("first-page", "First", 1),
    number > 1 && turn("previous-page", "Previous", number - 1),
    !isLast && turn("next-page", "Next", number + 1),
  );
}
