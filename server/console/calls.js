// The request log, with a row for each call or listing.

import { callsElsewhere, peekAtLog } from "./catalogs.js";
import { h } from "./dom.js";
import { liveOnFirstPage } from "./live.js";
import { pageOf } from "./pages.js";
import { accessOf } from "./plan.js";
import { urlOf } from "./route.js";
import { badge, callout, code, count, counted, grid, heading, link, note, tabs, time } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Catalog} Catalog */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 200;

/** @param {Json} listing @param {Json} page */
function addPage(listing, page) {
  listing.Pages += 1;
  listing.Millis += page.Millis;
  listing.Examined += page.Examined;
  listing.Returned += page.Returned;
  listing.GlueWouldScan ||= page.GlueWouldScan;
}

/**
 * Adds each further page to the call that the server says it continues, and counts that call's `Pages`.
 * @param {Json[]} calls Oldest first.
 */
function joinPages(calls) {
  /** @type {Map<number, Json>} */
  const bySequence = new Map();
  for (const call of calls) {
    const listing = call.Outcome === "OK" && bySequence.get(call.Continues);
    if (listing) addPage(listing, call);
    else bySequence.set(call.Sequence, { Pages: 1, Warnings: [], ...call });
  }
  return [...bySequence.values()];
}

/** @param {Json} call */
const needsAttention = (call) => call.Outcome !== "OK" || call.GlueWouldScan || call.Warnings.length > 0;

/** A link to the filter, the table or the database that the call was about. @param {Json} call @param {Catalog} catalog */
function subjectIn({ DatabaseName: database, TableName: table, Expression: filter, Operation }, catalog) {
  if (!database) return null;
  if (!table) return link(urlOf(catalog, ["db", database]), database);
  const url =
    Operation === "GetPartitions"
      ? urlOf(catalog, ["db", database, table, "partitions"], { where: filter, registered: "1" })
      : urlOf(catalog, ["db", database, table]);
  return link(url, [`${database}.${table}`, filter && h("div", {}, code(filter))]);
}

/** @param {Json} call @param {Route} route */
function subjectOf(call, route) {
  const account = call.CatalogId;
  if (!account) return subjectIn(call, route);
  return [subjectIn(call, { account, region: route.region }), note(`In the account ${account}`)];
}

/** @param {Json} call */
function callOutcome(call) {
  if (call.Outcome !== "OK") {
    return [
      badge("bad", call.Outcome),
      call.Message && h("p", {}, call.Message),
      call.Hint && note(`Hint: ${call.Hint}`),
    ];
  }
  return [
    !needsAttention(call) && "OK",
    call.Warnings.length > 0 && [badge("warning", "Warning"), " "],
    call.GlueWouldScan && badge("warning", "Glue would scan"),
    call.Warnings.map((/** @type {string} */ warning) => h("p", {}, warning)),
    call.Access && note(`${accessOf(call)}: ${count(call.Examined)} examined, ${count(call.Returned)} returned`),
    call.LeftOut && note(`Left out ${count(call.LeftOut)} that the caller may not see`),
  ];
}

/** @param {Json} call @param {Route} route */
function rowOf(call, route) {
  // A listing's first page can have left the log, and a page can be asked for again.
  const pages = counted(call.Pages, call.NextPage ? "later page" : "page");
  return [
    h("time", { id: `call-${call.Sequence}`, title: time(call.Time) }, time(call.Time).slice(11, 19)),
    [call.Operation, (call.Pages > 1 || call.NextPage) && note(pages)],
    subjectOf(call, route),
    callOutcome(call),
    h("time", {}, `${call.Millis.toFixed(2)} ms`),
  ];
}

/** @param {Json} log */
function whyNoRows({ Calls, Dropped }) {
  if (Calls.length > 0)
    return `No call ${Dropped ? "that is left" : "in the log"} has an error, a warning or a full scan.`;
  return Dropped ? "No call is left." : "The log of this catalog has no calls.";
}

/** @param {Api} api @param {Route} route */
async function logPage(api, route) {
  const log = await api.call("Gluepot.GetRequestLog", { ListCatalogs: true });
  const calls = joinPages(log.Calls).reverse();
  const { items, pager } = await pageOf(route.query.only ? calls.filter(needsAttention) : calls, PAGE_SIZE, route);
  const rows = items.map((call) => rowOf(call, route));
  return [
    callsElsewhere(log.Catalogs, route),
    log.Dropped > 0 &&
      callout("warning", `The log was full and dropped ${counted(log.Dropped, "earlier call")}, errors or not.`),
    grid(["UTC", "Operation", "Table and filter", "Outcome", "Took"], rows, whyNoRows(log), "calls stacked"),
    pager,
  ];
}

/** Changes when the log does. @param {Json} peek What `peekAtLog` gave. */
function versionOfLog({ Calls, Dropped, Catalogs = [] }) {
  return JSON.stringify([Calls, Dropped, Catalogs.map(Object.values).sort()]);
}

/** @param {Api} api @param {Route} route */
export async function callsView(api, route) {
  const { only } = route.query;
  const source = { read: () => peekAtLog(api), version: versionOfLog, draw: () => logPage(api, route) };
  const content = await liveOnFirstPage(source, route, api.signal);
  return [
    heading([], "Recent calls"),
    tabs("Calls", [
      { id: "all-calls", href: urlOf(route, ["calls"]), text: "All", current: !only },
      {
        id: "problems",
        href: urlOf(route, ["calls"], { only: "problems" }),
        text: "Errors, warnings and full scans",
        current: Boolean(only),
      },
    ]),
    content,
    note("Newest first. The console's own calls are left out."),
  ];
}
