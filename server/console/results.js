// The rows that a statement gave.

import { onRefusal } from "./api.js";
import { h } from "./dom.js";
import { code, counted, grid, note, nullValue } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */

const MOST_ROWS = 1000;

/** @param {unknown[]} rows */
const cutAfter = (rows) => note(`Only the first ${counted(rows.length, "row")} are shown.`);

/** A query's first rows. The server's first page is one short, for the header. @param {Api} api @param {string} id */
async function firstRows(api, id) {
  /** @param {string} [token] */
  const read = (token) => api.call("Gluepot.ReadQueryRows", { QueryExecutionId: id, NextToken: token });
  const first = await read();
  const second = first.NextToken && first.Rows.length === MOST_ROWS - 1 ? await read(first.NextToken) : null;
  const rows = [...first.Rows, ...(second?.Rows ?? [])];
  const more = rows.length > MOST_ROWS || Boolean((second ?? first).NextToken);
  return { columns: first.Columns, rows: rows.slice(0, MOST_ROWS), more };
}

/** @param {Api} api @param {string} id Of a query that has succeeded. */
export async function rowGrid(api, id) {
  const { columns, rows, more } = await firstRows(api, id);
  const cells = rows.map((/** @type {Json} */ row) =>
    row.Data.map((/** @type {Json} */ { VarCharValue: text }) => (text === undefined ? nullValue() : code(text))),
  );
  const names = columns.map((/** @type {Json} */ column) => column.Name);
  return [more && cutAfter(rows), grid(names, cells, "The query gave no rows.", "result")];
}

/** DDL gives each row as one text. @param {string[]} lines */
export const textRows = (lines) =>
  lines.length > 0 ? h("pre", { class: "card" }, lines.join("\n")) : note("It returns no rows.");

/** @param {Api} api @param {string} id */
async function textResult(api, id) {
  const request = { QueryExecutionId: id };
  const { ResultSet: result, NextToken: more } = await api.call("AmazonAthena.GetQueryResults", request);
  /** @type {string[]} */
  const lines = (result.Rows ?? []).map((/** @type {Json} */ row) =>
    row.Data.map((/** @type {Json} */ value) => value.VarCharValue).join("\t"),
  );
  return [more && cutAfter(lines), textRows(lines)];
}

/** ReadQueryRows calls DDL and writes invalid input. @param {Api} api @param {string} id Of an execution that has succeeded. */
export const executionResult = (api, id) =>
  rowGrid(api, id).catch(onRefusal(() => textResult(api, id), "InvalidInputException"));
