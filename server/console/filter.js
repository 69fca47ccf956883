// The form that filters a table's partitions.

import { h } from "./dom.js";
import { isNumeric } from "./keys.js";
import { mistakeInFilter } from "./mistakes.js";
import { go, urlWith } from "./route.js";
import { code, failure } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

/** How Athena's SQL writes a value of the type, if it is a common one. @param {string} type */
export function sqlLiteral(type = "") {
  if (isNumeric(type)) return "1";
  if (/^boolean/i.test(type)) return "true";
  if (/^date/i.test(type)) return "DATE '…'";
  if (/^timestamp/i.test(type)) return "TIMESTAMP '…'";
  return /^(string|varchar|char)/i.test(type) ? "'…'" : null;
}

/** How Glue's filters write a value of the type. @param {string} type */
export const glueLiteral = (type = "") => (isNumeric(type) ? "1" : "'…'");

/** @param {Json[]} columns Those that it may name. @param {(type: string) => string | null} literalOf @param {Route} route */
export function filterForm(columns, literalOf, route) {
  const example = columns.find((column) => literalOf(column.Type));
  // Not an input, which would drop the line breaks of a filter that came from a call.
  const field = h(
    "textarea",
    {
      id: "filter",
      rows: "1",
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: example && `${example.Name} = ${literalOf(example.Type)}`,
    },
    route.query.where,
  );
  const form = h(
    "form",
    { class: "filter" },
    h("label", { for: "filter" }, "Filter"),
    h(
      "p",
      { class: "note" },
      columns.map((column, i) => [i > 0 && ", ", code(column.Name), " ", column.Type]),
    ),
    field,
    h("button", { id: "run" }, "Run"),
  );
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(urlWith(route, { where: field.value, page: "" }));
  });
  field.setSelectionRange(field.value.length, field.value.length);
  return form;
}

/** @param {import("./api.js").Refusal} refusal @param {Route} route */
export const refusedFilter = (refusal, route) =>
  failure(refusal, mistakeInFilter(route.query.where ?? "", refusal.hint));
