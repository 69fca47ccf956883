// What a Delta table's log says.

import { onRefusal } from "./api.js";
import { tableOf } from "./route.js";

/** @typedef {import("./api.js").Json} Json */

/** @param {string} name */
const backquoted = (name) => `\`${name.replaceAll("`", "``")}\``;

/** @param {Json} result Of DESCRIBE. */
function columnsIn(result) {
  // With a note, DESCRIBE has fallen back on Glue's columns.
  if (result.Notes) return { whyNot: "The server cannot read the log." };
  /** @type {string[][]} */
  const rows = result.Rows.map((/** @type {string} */ row) => row.split("\t").map((cell) => cell.trimEnd()));
  const blank = rows.findIndex(([name]) => !name); // The partition columns come again after it.
  return { columns: rows.slice(0, blank < 0 ? undefined : blank).map(([Name, Type]) => ({ Name, Type })) };
}

/**
 * The log's columns, with the partition columns last, or else why they are not known.
 * @param {import("./api.js").Api} api @param {import("./route.js").Route} route
 * @returns {Promise<{columns?: Json[], whyNot?: string}>}
 */
export function loggedColumns(api, route) {
  const { DatabaseName: database, TableName: table } = tableOf(route);
  const script = { Text: `DESCRIBE ${backquoted(database)}.${backquoted(table)}` };
  return api.call("Gluepot.RunSql", { Scripts: [script] }).then(
    (reply) => columnsIn(reply.Results[0]),
    onRefusal((refusal) => ({ whyNot: refusal.message.replace(/^SQL:1:1: /, "") })),
  );
}
