// The partitions of an Iceberg or Delta table, which its own metadata lists.

import { onRefusal } from "./api.js";
import { loggedColumns } from "./delta.js";
import { h } from "./dom.js";
import { filterForm, refusedFilter, sqlLiteral } from "./filter.js";
import { columnsOf, formatOf } from "./formats.js";
import { valueCell } from "./keys.js";
import { pageOf } from "./pages.js";
import { deltaPartitioning, icebergPartitioning, partitioningSentence } from "./partitioning.js";
import { stagesPicture } from "./plan.js";
import { filePruningPicture } from "./pruning.js";
import { tableOf } from "./route.js";
import { count, counted, grid, later, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./partitioning.js").Partitioning} Partitioning */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {import("./table.js").Tab} Tab */
/** @typedef {Awaited<ReturnType<typeof openListing>>} Listing */

const LIST = "Gluepot.ListFilePartitions";
const PAGE_SIZE = 50;

/**
 * Each call plans the table, so the first reply is kept for all who read the listing.
 * @param {Json} request @param {Api} api @param {Route} route
 */
async function openListing(request, api, route) {
  const first = await api.call(LIST, { ...tableOf(route), ...request });
  /** @type {string[]} */
  const keys = first.Keys;
  /** @param {Partitioning} partitioning @returns {AsyncGenerator<Json>} */
  async function* read({ lacks }) {
    const rest = { ...tableOf(route), ...request, NextToken: first.NextToken };
    for (const part of [first.Partitions, first.NextToken ? api.list(LIST, rest, "Partitions") : []]) {
      for await (const partition of part) {
        yield {
          ...partition,
          Values: keys.map((key, i) => (lacks(partition.SpecId, key) ? null : partition.Values[i])),
        };
      }
    }
  }
  return { keys, matched: Number(first.Matched), read };
}

/** @type {Tab} */
export async function partitioningOf(table, api, route) {
  return partitioningSentence(
    formatOf(table) === "Iceberg"
      ? await icebergPartitioning(api, route)
      : deltaPartitioning((await openListing({ MaxResults: 1 }, api, route)).keys, []),
  );
}

/** @param {string} name */
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} filter One that the listing took, so it reads no other table. @param {Api} api @param {Route} route */
async function stages(filter, api, route) {
  const { DatabaseName: database, TableName: table } = tableOf(route);
  const query = `SELECT count(*) FROM ${quoted(database)}.${quoted(table)} WHERE ${filter}`;
  const [scan] = (await api.call("Gluepot.ExplainSql", { Query: query })).Scans;
  return scan?.FilePlan && h("div", { class: "card padded" }, stagesPicture(scan.FilePlan));
}

/** @param {string[]} keys @param {Json[]} partitions @param {Partitioning} partitioning @param {string} ifEmpty */
function partitionGrid(keys, partitions, { specId }, ifEmpty) {
  const hasOlder = specId !== undefined && partitions.some((partition) => partition.SpecId !== specId);
  const rows = partitions.map((partition) => [
    ...partition.Values.map(valueCell),
    ...(hasOlder ? [String(partition.SpecId)] : []),
    count(partition.Data.Files),
    partition.Rows === undefined ? "Unknown" : count(partition.Rows),
    count(partition.Data.Bytes),
  ]);
  return grid([...keys, ...(hasOlder ? ["Spec"] : []), "Files", "Rows", "Bytes"], rows, ifEmpty);
}

/** @param {Listing} all @param {Partitioning} partitioning @param {Api} api @param {Route} route */
async function matches(all, partitioning, api, route) {
  const filter = route.query.where ?? "";
  const isFiltered = filter.trim() !== "";
  const selected = isFiltered ? await openListing({ Expression: filter }, api, route) : all;
  const { items, pager } = await pageOf(selected.read(partitioning), PAGE_SIZE, route);
  const picture = filePruningPicture(
    partitioning.leading ?? { Name: all.keys[0] },
    all,
    all.read(partitioning),
    isFiltered ? selected.read(partitioning) : null,
  );
  const ifEmpty = isFiltered ? "No data file can match the filter." : "The table has no data files.";
  return section(
    all.keys.length > 0 ? counted(selected.matched, "partition") : "Data files",
    isFiltered && later("Counting…", stages(filter, api, route)),
    later("Drawing…", picture),
    partitionGrid(selected.keys, items, partitioning, ifEmpty),
    pager,
    items.length > 0 && note("These are the files that may hold a match. Their rows are counted before any deletes."),
    items.some((partition) => partition.Values.includes(null)) &&
      note("“n/a” marks a field that the partition's spec does not have."),
  );
}

/** @type {Tab} */
export async function filePartitionsTab(table, api, route) {
  const isIceberg = formatOf(table) === "Iceberg";
  // A table that cannot be read fails here, so it gets no form.
  const [all, specs, logged] = await Promise.all([
    openListing({}, api, route),
    isIceberg ? icebergPartitioning(api, route) : null,
    isIceberg ? null : loggedColumns(api, route),
  ]);
  const columns = isIceberg ? [...columnsOf(table).current, ...(table.PartitionKeys ?? [])] : (logged?.columns ?? []);
  const partitioning = specs ?? deltaPartitioning(all.keys, columns);
  return [
    partitioningSentence(partitioning),
    filterForm(columns, sqlLiteral, route),
    note("The filter is a condition in Athena's SQL."),
    await matches(all, partitioning, api, route).catch(onRefusal((refusal) => refusedFilter(refusal, route))),
  ];
}
