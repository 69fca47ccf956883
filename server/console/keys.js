// The values of partition keys: how they are shown, and their order.

import { h } from "./dom.js";
import { code, nullValue } from "./widgets.js";

/** @typedef {string | null} Value Null stands for a field that a partition's spec does not have. */

const NULL_MARKER = "__HIVE_DEFAULT_PARTITION__";

/** The values that have no place among the others, and what they are called. @type {Map<Value, string>} */
export const BLANKS = new Map([
  [null, "n/a"],
  [NULL_MARKER, "NULL"],
  ["", "(empty)"],
]);

/** @param {Value} value */
export const labelOf = (value) => BLANKS.get(value) ?? String(value);

/** @param {Value} value */
export function valueCell(value) {
  if (value === NULL_MARKER) return nullValue();
  return BLANKS.has(value) ? h("i", { class: "note" }, labelOf(value)) : code(labelOf(value));
}

/** @param {string} type In Hive's, Trino's or Iceberg's spelling. */
export const isNumeric = (type) => /^((tiny|small|big)?int|integer|long|float|real|double|decimal)\b/i.test(type);

/** What is no number comes last. @param {string} value */
const rankOf = (value) => (Number.isNaN(Number(value)) ? Number.MAX_VALUE : Number(value));

/** @param {string[]} values @param {string | undefined} type Without one, the values keep their order. */
export function inKeyOrder(values, type) {
  if (!type) return values;
  const asText = [...values].sort();
  return isNumeric(type) ? asText.sort((a, b) => rankOf(a) - rankOf(b)) : asText;
}
