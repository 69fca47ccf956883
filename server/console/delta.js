// What a Delta table's log says.

import { Refusal } from "./api.js";
import { tableOf } from "./route.js";

/** @typedef {import("./api.js").Json} Json */

/** @param {string} name */
const backquoted = (name) => `\`${name.replaceAll("`", "``")}\``;

/**
 * The log's columns, with the partition columns last, or else why they are not known.
 * @param {import("./api.js").Api} api @param {import("./route.js").Route} route
 * @returns {Promise<{columns?: Json[], whyNot?: string}>}
 */
export async function loggedColumns(api, route) {
  const { DatabaseName: database, TableName: table } = tableOf(route);
  const script = { Text: `DESCRIBE ${backquoted(database)}.${backquoted(table)}` };
  try {
    const [result] = (await api.call("Gluepot.RunSql", { Scripts: [script] })).Results;
    // With a note, DESCRIBE has fallen back on Glue's columns.
    if (result.Notes) return { whyNot: "The server cannot read the log." };
    /** @type {string[][]} */
    const rows = result.Rows.map((/** @type {string} */ row) => row.split("\t").map((cell) => cell.trimEnd()));
    const blank = rows.findIndex(([name]) => !name); // The partition columns come again after it.
    return { columns: rows.slice(0, blank < 0 ? undefined : blank).map(([Name, Type]) => ({ Name, Type })) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { whyNot: error.message.replace(/^SQL:1:1: /, "") };
  }
}
