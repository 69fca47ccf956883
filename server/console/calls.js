// The request log, kept up to date.

import { h, nodes } from "./dom.js";
import { accessOf } from "./plan.js";
import { urlOf } from "./route.js";
import { badge, code, count, failure, grid, heading, link, note, tabs, time } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const SHOWN = 200;
const REFRESH_MILLIS = 1500;

/** @param {Json} call */
const standsOut = (call) => call.Outcome !== "OK" || call.GlueWouldScan;

/** A link to the filter, the table or the database that the call was about. @param {Json} call @param {Route} route */
function subjectOf({ DatabaseName: database, TableName: table, Expression: filter, Operation }, route) {
  if (!database) return null;
  if (!table) return link(urlOf(route, ["db", database]), database);
  const url =
    Operation === "GetPartitions"
      ? urlOf(route, ["db", database, table, "partitions"], { where: filter, registered: "1" })
      : urlOf(route, ["db", database, table]);
  return link(url, [`${database}.${table}`, filter && h("div", {}, code(filter))]);
}

/** @param {Json} call */
function outcomeOf(call) {
  if (call.Outcome !== "OK") return [badge("bad", call.Outcome), note([call.Message, " ", call.Hint])];
  return [
    call.GlueWouldScan ? badge("warning", "Glue would scan") : "OK",
    call.Access && note(`${accessOf(call)}: ${count(call.Examined)} examined, ${count(call.Returned)} returned`),
  ];
}

/** @param {Json} log @param {Route} route */
function callGrid(log, route) {
  /** @type {Json[]} */
  const calls = route.query.only ? log.Calls.filter(standsOut) : log.Calls;
  const rows = calls
    .slice(-SHOWN)
    .reverse()
    .map((call) => [
      h("time", { title: time(call.Time) }, time(call.Time).slice(11, 19)),
      call.Operation,
      subjectOf(call, route),
      outcomeOf(call),
      h("time", {}, `${call.Millis.toFixed(2)} ms`),
    ]);
  const ifEmpty = route.query.only
    ? "The log has no error and no full scan."
    : "No client has called this catalog yet.";
  return grid(["UTC", "Operation", "Table and filter", "Outcome", "Took"], rows, ifEmpty);
}

/** @param {Api} api @param {Route} route */
export async function callsView(api, route) {
  const read = () => api.call("Gluepot.GetRequestLog", { MaxResults: route.query.only ? undefined : SHOWN });
  const list = h("div", { class: "calls" }, callGrid(await read(), route));
  const refresh = async () => {
    if (api.signal.aborted) return;
    // Rows must not move under the pointer, the focus or a selection.
    const inUse = list.matches(":focus-within, :has(a:hover)") || !getSelection()?.isCollapsed;
    if (!document.hidden && !inUse) {
      const fresh = await read().then((log) => callGrid(log, route), failure);
      if (fresh.textContent !== list.textContent) list.replaceChildren(...nodes(fresh));
    }
    setTimeout(refresh, REFRESH_MILLIS);
  };
  setTimeout(refresh, REFRESH_MILLIS);
  const { only } = route.query;
  return [
    heading([], "Recent calls"),
    tabs("Calls", [
      { id: "all-calls", href: urlOf(route, ["calls"]), text: "All", current: !only },
      {
        id: "problems",
        href: urlOf(route, ["calls"], { only: "problems" }),
        text: "Errors and full scans",
        current: Boolean(only),
      },
    ]),
    list,
    note(`The newest ${SHOWN} at most, kept up to date. The console's own calls are left out.`),
  ];
}
