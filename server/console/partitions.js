// A filter, its plan and its matches.

import { Refusal } from "./api.js";
import { h } from "./dom.js";
import { mistakeInFilter } from "./mistakes.js";
import { pageOf, wantedPage } from "./pages.js";
import { planPicture } from "./plan.js";
import { pruningPicture } from "./pruning.js";
import { go, tableOf, urlWith } from "./route.js";
import { callout, code, failure, grid, later, link, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 50;
const MOST_PER_CALL = 1000;

/** @param {Json[]} keys @param {Route} route */
export function filterForm(keys, route) {
  // Not an input, which would drop the line breaks of a filter that came from a call.
  const field = h(
    "textarea",
    {
      id: "filter",
      rows: "1",
      spellcheck: "false",
      autocapitalize: "off",
      placeholder: keys[0] && `${keys[0].Name} = '…'`,
    },
    route.query.where,
  );
  const form = h(
    "form",
    { class: "filter" },
    h("label", { for: "filter" }, "Filter"),
    h(
      "p",
      { class: "note" },
      keys.map((key, i) => [i > 0 && ", ", code(key.Name), " ", key.Type]),
    ),
    field,
    h("button", { id: "run" }, "Run"),
  );
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(urlWith(route, { where: field.value, page: "" }));
  });
  field.setSelectionRange(field.value.length, field.value.length);
  return form;
}

/** @param {Json[]} keys @param {Json[]} partitions */
function partitionGrid(keys, partitions) {
  const rows = partitions.map((partition) => [
    ...keys.map((_, i) => code(partition.Values[i])),
    code(partition.StorageDescriptor?.Location),
  ]);
  return grid([...keys.map((key) => key.Name), "Location"], rows, "No partitions.");
}

/** @param {Json} table */
function hasProjection({ Parameters = {} }) {
  return Object.entries(Parameters).some(
    ([name, value]) => `${name}=${value}`.toLowerCase() === "projection.enabled=true",
  );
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

/** @param {Json} table @param {Api} api @param {Route} route */
export async function partitionsTab(table, api, route) {
  /** @type {Json[]} */
  const keys = table.PartitionKeys ?? [];
  if (keys.length === 0) return note("The table is not partitioned.");
  const filter = route.query.where ?? "";
  const query = { ...tableOf(route), Expression: filter };
  const isProjected = hasProjection(table) && !route.query.registered;
  const form = [hasProjection(table) && viewSwitch(isProjected, route), filterForm(keys, route)];
  try {
    const { items, pager } = await pageOfPartitions(api, query, isProjected, route);
    // The plan counts every match, so on a large table it comes later than the page.
    const explained = api.call("Gluepot.ExplainPartitions", { ...query, Registered: !isProjected });
    const plan = later("Counting…", explained.then(planPicture));
    /** @param {string} expression */
    const list = (expression) =>
      listPartitions(api, { ...query, Expression: expression, MaxResults: MOST_PER_CALL }, isProjected);
    const drawn = explained.then(
      (reply) => pruningPicture(keys[0].Name, reply, list, api, route),
      () => null,
    );
    return [
      form,
      section("Plan", plan, later("Drawing…", drawn)),
      section("Matches", partitionGrid(keys, items), pager),
    ];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [form, failure(error, mistakeInFilter(filter, error.hint))];
  }
}
