// Runs the statements of the Query view. Only a button or a key does so, and never a URL.

import { h } from "./dom.js";
import { rowGrid, textRows } from "./results.js";
import { nameOf, urlOf } from "./route.js";
import { onlyReads } from "./statements.js";
import { callout, code, counted, failure, link, longCallout, note, strong } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

export const DDL_IS_UNLISTED = "DDL that is run in Query goes straight to the catalog, so Executions does not list it.";

/**
 * @typedef {object} Submission What the form held when Run was pressed.
 * @property {string} sql
 * @property {string} database
 */

/** @param {Submission} submission @param {Route} route @param {() => void} run @param {() => void} cancel */
export function confirmation({ sql, database }, route, run, cancel) {
  const [yes, no] = [h("button", {}, "Run it"), h("button", { class: "button" }, "Cancel")];
  yes.addEventListener("click", run);
  no.addEventListener("click", cancel);
  const question = longCallout(
    "warning",
    [strong("This may change data"), ` in ${nameOf(route)}, and cannot be undone.`],
    h("pre", { class: "statement" }, sql),
    ["Unless it names another database, it runs in ", strong(code(database)), "."],
    h("div", { class: "fields" }, yes, no),
  );
  question.role = "alert";
  return question;
}

/** @param {string} sql */
export const unanswered = (sql) =>
  longCallout(
    "bad",
    [strong("The server did not answer."), " Is it running?"],
    !onlyReads(sql) && "The statement may have run, wholly or in part. Look before you run it again.",
  );

/** @param {Json} result One of RunSql's. @param {Api} api @param {Route} route */
async function statementResult(result, api, route) {
  const id = result.QueryExecutionId;
  if (!id) return [result.Columns.length + result.Rows.length > 0 && textRows(result.Rows), result.Notes?.map(note)];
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

/** @param {Submission} submission @param {Api} api @param {Route} route */
export async function runSql({ sql, database }, api, route) {
  const reply = await api.call("Gluepot.RunSql", { Scripts: [{ Text: sql }], DatabaseName: database });
  const results = reply.Results.map((/** @type {Json} */ result) => statementResult(result, api, route));
  const executions = reply.Results.filter((/** @type {Json} */ result) => result.QueryExecutionId).length;
  const unlisted = executions < reply.Statements && ` ${DDL_IS_UNLISTED}`;
  return [callout("good", `${counted(reply.Statements, "statement")} ran.`, unlisted), await Promise.all(results)];
}
