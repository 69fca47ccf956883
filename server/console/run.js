// Runs the statements of the Query view. Only a button or a key does so, and never a URL.

import { h } from "./dom.js";
import { rowGrid, textRows } from "./results.js";
import { nameOf, urlOf } from "./route.js";
import { callout, counted, failure, link, note } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

export const DDL_IS_UNLISTED = "DDL that is run in Query goes straight to the catalog, so Executions does not list it.";

const BEFORE_FIRST_WORD = /^(?:[\s(]|--[^\n]*\n|\/\*(?:(?!\*\/|\/\*)[^])*\*\/)*/;
const READING_WORD = /^(SELECT|WITH|VALUES|TABLE|SHOW|DESCRIBE|DESC|EXPLAIN)\b/i;

/** True only for what is surely one statement that changes nothing. Any inner semicolon may start another. @param {string} sql */
export function onlyReads(sql) {
  const word = READING_WORD.exec(sql.replace(BEFORE_FIRST_WORD, ""))?.[1].toUpperCase();
  if (!word || sql.trimEnd().slice(0, -1).includes(";")) return false;
  return word !== "EXPLAIN" || !/ANALYZE/i.test(sql); // EXPLAIN ANALYZE runs its statement.
}

/** @param {string} sql @param {Route} route @param {() => void} run @param {() => void} cancel */
export function confirmation(sql, route, run, cancel) {
  const [yes, no] = [h("button", {}, "Run it"), h("button", { class: "button" }, "Cancel")];
  yes.addEventListener("click", run);
  no.addEventListener("click", cancel);
  return h(
    "div",
    { class: "callout warning", role: "alert" },
    h("p", {}, h("strong", {}, "This may change data"), ` in ${nameOf(route)}, and cannot be undone.`),
    h("pre", { class: "statement" }, sql),
    h("div", { class: "fields" }, yes, no),
  );
}

/** @param {Json} result One of RunSql's. @param {Api} api @param {Route} route */
async function resultOf(result, api, route) {
  const id = result.QueryExecutionId;
  if (!id) return [textRows(result.Rows), result.Notes?.map(note)];
  const isWrite = "UpdateCount" in result;
  return [
    note([
      isWrite && `It changed ${counted(result.UpdateCount, "row")}. `,
      `It scanned ${counted(result.DataScannedInBytes, "byte")}. `,
      link(urlOf(route, ["executions", id]), "Open the execution."),
    ]),
    !isWrite && (await rowGrid(api, id).catch(failure)),
  ];
}

/** @param {string} sql @param {string | undefined} database @param {Api} api @param {Route} route */
export async function runSql(sql, database, api, route) {
  const reply = await api.call("Gluepot.RunSql", { Scripts: [{ Text: sql }], DatabaseName: database });
  const results = reply.Results.map((/** @type {Json} */ result) => resultOf(result, api, route));
  const executions = reply.Results.filter((/** @type {Json} */ result) => result.QueryExecutionId).length;
  const unlisted = executions < reply.Statements && ` ${DDL_IS_UNLISTED}`;
  return [callout("good", `${counted(reply.Statements, "statement")} ran.`, unlisted), await Promise.all(results)];
}
