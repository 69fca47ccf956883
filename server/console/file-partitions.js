// The partitions of an Iceberg or Delta table, which its own metadata lists.

import { Refusal } from "./api.js";
import { loggedColumns } from "./delta.js";
import { h } from "./dom.js";
import { columnsOf, formatOf } from "./formats.js";
import { itemsNeeded, pageOf } from "./pages.js";
import { filterForm } from "./partitions.js";
import { filePruningPicture, NULL_MARKER } from "./pruning.js";
import { tableOf } from "./route.js";
import { code, codeList, count, counted, failure, grid, later, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {import("./table.js").Tab} Tab */

const LIST = "Gluepot.ListFilePartitions";
const PAGE_SIZE = 50;
const MOST_PER_CALL = 20000;

/** The fields that new files are partitioned by. @param {Json} table @param {Api} api @param {Route} route @returns {Promise<string[]>} */
async function currentFields(table, api, route) {
  return formatOf(table) === "Iceberg"
    ? (await api.call("Gluepot.DescribeIcebergTable", tableOf(route))).Partitioning
    : (await api.call(LIST, { ...tableOf(route), MaxResults: 1 })).Keys;
}

/** @param {string[]} fields */
const partitioningSentence = (fields) =>
  h("p", {}, fields.length > 0 ? ["Partitioned by ", codeList(fields), "."] : "The table is not partitioned.");

/** @type {Tab} */
export const partitioningOf = async (table, api, route) => partitioningSentence(await currentFields(table, api, route));

/** Which of the keys of all specs leads the current one, or else the first. @param {string[]} keys @param {string[]} fields */
function leadingKey(keys, fields) {
  const leading = fields.find((field) => !field.startsWith("void(")); // Iceberg's first format drops a field so.
  return Math.max(
    0,
    keys.findIndex((key) => leading?.endsWith(`) as ${key}`)),
  );
}

/** @param {Json} page The reply to `request`. @param {Json} request @param {Api} api @returns {AsyncGenerator<Json>} */
async function* partitionsFrom(page, request, api) {
  yield* page.Partitions;
  while (page.NextToken) {
    page = await api.call(LIST, { ...request, NextToken: page.NextToken });
    yield* page.Partitions;
  }
}

/** @param {string} value */
const valueCell = (value) => (value === NULL_MARKER ? h("span", { class: "note" }, "NULL") : code(value));

/** @param {Json} table @param {string[]} fields The current ones. @param {Api} api @param {Route} route */
async function matches(table, fields, api, route) {
  const perCall = Math.min(itemsNeeded(PAGE_SIZE, route), MOST_PER_CALL);
  const request = { ...tableOf(route), Expression: route.query.where, MaxResults: perCall };
  const first = await api.call(LIST, request);
  const { items, pager } = await pageOf(partitionsFrom(first, request, api), PAGE_SIZE, route);
  const specHeader = formatOf(table) === "Iceberg" ? ["Spec"] : [];
  const rows = items.map((partition) => [
    ...partition.Values.map(valueCell),
    ...specHeader.map(() => String(partition.SpecId)),
    count(partition.Data.Files),
    partition.Rows === undefined ? "Unknown" : count(partition.Rows),
    count(partition.Data.Bytes),
  ]);
  const ifEmpty = route.query.where ? "No data file can match the filter." : "The table has no data files.";
  return section(
    first.Keys.length > 0 ? counted(first.Matched, "partition") : "Data files",
    later("Drawing…", filePruningPicture(leadingKey(first.Keys, fields), api, route)),
    grid([...first.Keys, ...specHeader, "Files", "Rows", "Bytes"], rows, ifEmpty),
    pager,
    rows.length > 0 && note("These are the files that may hold a match. Their rows are counted before any deletes."),
    specHeader.length > 0 &&
      items.some((partition) => partition.Values.includes("")) &&
      note("A blank is empty text, or a field that the partition's spec does not have."),
  );
}

/** Those that a filter may name. @param {Json} table @param {Api} api @param {Route} route */
async function filterColumns(table, api, route) {
  if (formatOf(table) === "Iceberg") return [...columnsOf(table).current, ...(table.PartitionKeys ?? [])];
  return (await loggedColumns(api, route)).columns ?? [];
}

/** @type {Tab} */
export async function filePartitionsTab(table, api, route) {
  const fields = await currentFields(table, api, route);
  const [columns, listing] = await Promise.all([
    filterColumns(table, api, route),
    matches(table, fields, api, route).catch((error) =>
      error instanceof Refusal ? failure(error) : Promise.reject(error),
    ),
  ]);
  const help = note("The filter is a condition in Athena's SQL.");
  return [partitioningSentence(fields), filterForm(columns, route), help, listing];
}
