// A filter, its plan and its matches.

import { onRefusal } from "./api.js";
import { filterForm, glueLiteral, refusedFilter } from "./filter.js";
import { hasProjection, isView } from "./formats.js";
import { valueCell } from "./keys.js";
import { pageOf, wantedPage } from "./pages.js";
import { planPicture } from "./plan.js";
import { pruningPicture } from "./pruning.js";
import { tableOf, urlWith } from "./route.js";
import { callout, code, grid, later, link, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 50;
const MOST_PER_CALL = 1000;

/** @param {Json[]} keys @param {Json[]} partitions */
function partitionGrid(keys, partitions) {
  const rows = partitions.map((partition) => [
    ...keys.map((_, i) => valueCell(partition.Values[i] ?? "")),
    code(partition.StorageDescriptor?.Location),
  ]);
  return grid([...keys.map((key) => key.Name), "Location"], rows, "No partitions.");
}

/** @param {boolean} isProjected @param {Route} route */
function viewSwitch(isProjected, route) {
  const other = urlWith(route, { registered: isProjected ? "1" : "", page: "" });
  return callout(
    "plain",
    isProjected
      ? ["These partitions are projected, as Athena computes them. ", link(other, "See the registered ones.")]
      : ["These partitions are registered, and Athena ignores them. ", link(other, "See the projected ones.")],
  );
}

/** @param {Api} api @param {Json} request @param {boolean} isProjected */
function listPartitions(api, request, isProjected) {
  const target = isProjected ? "Gluepot.ProjectPartitions" : "AWSGlue.GetPartitions";
  return api.list(target, { ...request, ExcludeColumnSchema: true }, "Partitions");
}

/**
 * The page that the route names, or the last one. The server passes the partitions before it, and sends none of them.
 * @param {Api} api @param {Json} query @param {boolean} isProjected @param {Route} route
 */
async function pageOfPartitions(api, query, isProjected, route) {
  /** @param {number} number @param {string} [token] */
  const pageFrom = (number, token) => {
    const listing = listPartitions(api, { ...query, MaxResults: PAGE_SIZE + 1, NextToken: token }, isProjected);
    return pageOf(listing, PAGE_SIZE, route, number);
  };
  for (let number = wantedPage(route); number > 1;) {
    const before = Math.min(PAGE_SIZE * (number - 1), Number.MAX_SAFE_INTEGER);
    const reply = await api.call("Gluepot.SkipPartitions", { ...query, Projected: isProjected, Count: before });
    const page = reply.NextToken && (await pageFrom(number, reply.NextToken));
    if (page && page.items.length > 0) return page;
    number = Math.ceil(reply.Skipped / PAGE_SIZE);
  }
  return pageFrom(1);
}

/** @param {Json[]} keys @param {boolean} isProjected @param {Api} api @param {Route} route */
async function planAndMatches(keys, isProjected, api, route) {
  const query = { ...tableOf(route), Expression: route.query.where ?? "" };
  const { items, pager } = await pageOfPartitions(api, query, isProjected, route);
  // The plan counts every match, so on a large table it comes later than the page.
  const explained = api.call("Gluepot.ExplainPartitions", { ...query, Registered: !isProjected });
  /** @param {string} expression */
  const list = (expression) =>
    listPartitions(api, { ...query, Expression: expression, MaxResults: MOST_PER_CALL }, isProjected);
  // A projection is listed in its own order, which its key's type does not tell.
  const key = isProjected ? { Name: keys[0].Name } : { Type: "string", ...keys[0] };
  const drawn = explained.then(
    (plan) => pruningPicture(key, plan, list, api, route),
    () => null,
  );
  return [
    section("Plan", later("Counting…", explained.then(planPicture)), later("Drawing…", drawn)),
    section("Matches", partitionGrid(keys, items), pager),
  ];
}

/** @param {Json} table @param {Api} api @param {Route} route */
export async function partitionsTab(table, api, route) {
  /** @type {Json[]} */
  const keys = table.PartitionKeys ?? [];
  if (keys.length === 0) return note(isView(table) ? "A view has no partitions." : "The table is not partitioned.");
  const isProjected = hasProjection(table) && !route.query.registered;
  return [
    hasProjection(table) && viewSwitch(isProjected, route),
    filterForm(keys, glueLiteral, route),
    await planAndMatches(keys, isProjected, api, route).catch(onRefusal((refusal) => refusedFilter(refusal, route))),
  ];
}
