// The rows that a statement gave.

import { h } from "./dom.js";
import { code, counted, grid, note } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */

const MOST_ROWS = 1000;

/** A query's first rows. The server's first page is one short, for the header. @param {import("./api.js").Api} api @param {string} id */
async function firstRows(api, id) {
  /** @param {string} [token] */
  const read = (token) => api.call("Gluepot.ReadQueryRows", { QueryExecutionId: id, NextToken: token });
  const first = await read();
  const second = first.NextToken && first.Rows.length === MOST_ROWS - 1 ? await read(first.NextToken) : null;
  const rows = [...first.Rows, ...(second?.Rows ?? [])];
  const more = rows.length > MOST_ROWS || Boolean((second ?? first).NextToken);
  return { columns: first.Columns, rows: rows.slice(0, MOST_ROWS), more };
}

/** @param {import("./api.js").Api} api @param {string} id Of a query that has succeeded. */
export async function rowGrid(api, id) {
  const { columns, rows, more } = await firstRows(api, id);
  const cells = rows.map((/** @type {Json} */ row) =>
    row.Data.map((/** @type {Json} */ { VarCharValue: text }) =>
      text === undefined ? h("i", { class: "note" }, "NULL") : code(text),
    ),
  );
  const names = columns.map((/** @type {Json} */ column) => column.Name);
  return [
    more && note(`Only the first ${counted(rows.length, "row")} are shown.`),
    grid(names, cells, "The query gave no rows.", "result"),
  ];
}

/** DDL gives each row as one text. @param {string[]} lines */
export const textRows = (lines) => lines.length > 0 && h("pre", { class: "card" }, lines.join("\n"));
