// The statements that Athena's clients have started.

import { h } from "./dom.js";
import { live, liveOnFirstPage } from "./live.js";
import { pageOf } from "./pages.js";
import { executionResult } from "./results.js";
import { urlOf } from "./route.js";
import { DDL_IS_UNLISTED } from "./run.js";
import { scansOf } from "./scans.js";
import { hasPlaceholders, readExecute } from "./statements.js";
import {
  badge,
  callout,
  code,
  count,
  counted,
  facts,
  failure,
  grid,
  heading,
  later,
  link,
  note,
  section,
  time,
} from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 25;
const EXCERPT_LENGTH = 120;
const NONE_IS_KEPT = "No execution of this catalog is kept. The list is empty after a restart or a reset.";
const VALUES_ARE_UNKNOWN =
  "It had parameters, and Athena's API does not give their values back, so it cannot be explained here. " +
  "To explain it, write the values into the statement in Query.";
/** The states in which an execution has ended. @type {Record<string, import("./widgets.js").Tone | undefined>} */
const END_TONES = { SUCCEEDED: "good", FAILED: "bad", CANCELLED: "warning" };

/** @param {string} state */
const stateBadge = (state) => badge(END_TONES[state] ?? "plain", state);

/** @param {string} state @param {number} bytes */
const scanned = (state, bytes) => END_TONES[state] && counted(bytes, "byte");

/** @param {string} sql */
function excerpt(sql) {
  const line = sql.replace(/\s+/g, " ");
  return line.length > EXCERPT_LENGTH ? `${line.slice(0, EXCERPT_LENGTH)}…` : line;
}

/** The rows that a query gave or changed. DDL has no such count. @param {Api} api @param {string} id @param {string} state */
async function rowCount(api, id, state) {
  if (state !== "SUCCEEDED") return null;
  const reply = await api.call("AmazonAthena.GetQueryRuntimeStatistics", { QueryExecutionId: id });
  const rows = reply.QueryRuntimeStatistics.Rows?.OutputRows;
  return rows !== undefined && counted(rows, "row");
}

/** @param {Json} reply Of ListQueries. @param {Api} api @param {Route} route */
async function executionGrid({ Queries: queries, Dropped: dropped }, api, route) {
  const { items, pager } = await pageOf([...queries].reverse(), PAGE_SIZE, route);
  const rows = items.map(async ({ QueryExecutionId: id, State: state, ...query }) => [
    h("time", {}, time(query.SubmissionDateTime)),
    stateBadge(state),
    link(urlOf(route, ["executions", id]), code(excerpt(query.Query))),
    await rowCount(api, id, state),
    scanned(state, query.DataScannedInBytes),
  ]);
  const header = ["Started", "State", "Statement", "Rows", "Scanned"];
  return [
    dropped > 0 && note(`The server has forgotten ${count(dropped)} earlier ones, to make room.`),
    grid(header, await Promise.all(rows), NONE_IS_KEPT, "executions stacked"),
    pager,
  ];
}

/** Its text and the values that are known. An EXECUTE stands for its prepared statement. @param {Json} execution @param {Api} api */
async function statementOf({ Query: sql, WorkGroup: workGroup }, api) {
  const execute = readExecute(sql);
  if (!execute) return { text: sql, values: [] };
  const request = { StatementName: execute.name, WorkGroup: workGroup };
  const { PreparedStatement: prepared } = await api.call("AmazonAthena.GetPreparedStatement", request);
  return { text: prepared.QueryStatement, values: execute.values, isPrepared: true };
}

/** @param {Json} execution @param {Api} api @param {Route} route */
async function explanationOf(execution, api, route) {
  const { QueryExecutionContext: context, Status: status } = execution;
  if (context?.Catalog && context.Catalog.toLowerCase() !== "awsdatacatalog") {
    return note(`It ran in the data catalog ${context.Catalog}, so it is not explained here.`);
  }
  if (execution.SubstatementType === "PREPARE") return note("PREPARE is not a query.");
  const { text, values, isPrepared } = await statementOf(execution, api);
  const prepared = isPrepared && [
    note("Its prepared statement is now this:"),
    h("pre", { class: "card statement" }, text),
  ];
  if (values.length === 0 && hasPlaceholders(text)) return [prepared, callout("plain", VALUES_ARE_UNKNOWN)];
  const reply = await api.call("Gluepot.ExplainScript", {
    Script: { Text: text },
    Parameters: values,
    DatabaseName: context?.Database,
    Now: status.SubmissionDateTime,
  });
  const [statement] = reply.Statements;
  if (statement.PassedOver) return note(statement.PassedOver);
  return [
    prepared,
    statement.Error
      ? callout("plain", `It cannot be explained now: ${statement.Error}`)
      : [note("This is what it would read of the tables as they are now."), scansOf(statement.Explanation, route)],
  ];
}

/** @param {Json} execution @param {Api} api @param {Route} route */
async function executionDetails(execution, api, route) {
  const { QueryExecutionId: id, Query: sql, Status: status, Statistics: statistics } = execution;
  const database = execution.QueryExecutionContext?.Database;
  const hasSucceeded = status.State === "SUCCEEDED";
  return [
    h("pre", { class: "card statement" }, sql),
    facts([
      ["State", stateBadge(status.State)],
      ["Reason", status.StateChangeReason],
      ["Rows", await rowCount(api, id, status.State)],
      ["Scanned", scanned(status.State, statistics.DataScannedInBytes)],
      ["Reused", statistics.ResultReuseInformation?.ReusedPreviousResult && "It got an earlier execution's result."],
      ["Started", time(status.SubmissionDateTime)],
      ["Database", database],
      ["Workgroup", execution.WorkGroup],
      ["Output", hasSucceeded && code(execution.ResultConfiguration?.OutputLocation)],
    ]),
    note(link(urlOf(route, ["query"], { sql, database }), "Open it in Query.")),
    hasSucceeded && section("Result", await executionResult(api, id).catch(failure)),
    section("Explanation", later("Explaining…", explanationOf(execution, api, route))),
  ];
}

/** @param {Api} api @param {Route} route */
async function executionView(api, route) {
  const [, id] = route.path;
  const read = async () => (await api.call("AmazonAthena.GetQueryExecution", { QueryExecutionId: id })).QueryExecution;
  const draw = (/** @type {Json} */ execution) => executionDetails(execution, api, route);
  const version = (/** @type {Json} */ execution) => execution.Status.State;
  const first = await read();
  const details = await (END_TONES[first.Status.State] ? draw(first) : live({ read, draw, version }, api.signal));
  return [heading([[urlOf(route, ["executions"]), "Executions"]], "Execution", id), details];
}

/** @param {Api} api @param {Route} route */
export async function executionsView(api, route) {
  if (route.path[1]) return executionView(api, route);
  const read = () => api.call("Gluepot.ListQueries");
  const draw = (/** @type {Json} */ reply) => executionGrid(reply, api, route);
  const version = (/** @type {Json} */ reply) =>
    reply.Queries.map((/** @type {Json} */ query) => query.QueryExecutionId + query.State).join();
  const list = await liveOnFirstPage({ read, draw, version }, route, api.signal);
  return [heading([], "Executions"), list, note(DDL_IS_UNLISTED)];
}
