// A table's columns, and how it is partitioned.

import { loggedColumns } from "./delta.js";
import { h } from "./dom.js";
import { partitioningOf } from "./file-partitions.js";
import { columnsOf, formatOf, isView, viewSqlOf } from "./formats.js";
import { callout, code, codeList, grid, later, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./table.js").Tab} Tab */

/** @param {Json[] | undefined} columns @param {string} ifEmpty */
function columnGrid(columns = [], ifEmpty) {
  const rows = columns.map((column) => [column.Name, code(column.Type), column.Comment]);
  return grid(["Name", "Type", "Comment"], rows, ifEmpty, "stacked");
}

/** @param {Json} table */
function glueColumns(table) {
  const format = formatOf(table);
  const { current, former } = columnsOf(table);
  return [
    columnGrid(current, format ? "Glue lists no columns." : "The table has no columns."),
    former.length > 0 &&
      note(["Glue also lists ", codeList(former.map(({ Name }) => Name)), ", which the table has dropped or renamed."]),
    format && note(`This is Glue's copy. Engines go by the ${format} metadata, and the Lint tab compares the two.`),
  ];
}

/** @type {Tab} */
async function deltaColumns(table, api, route) {
  const { columns, whyNot } = route.query.version
    ? { whyNot: "Glue's versions do not hold the log." }
    : await loggedColumns(api, route);
  const rows = columns?.map((column) => [column.Name, code(column.Type)]);
  const inGlue = columnsOf(table).current;
  const hasPlaceholder = inGlue.length === 1 && inGlue[0].Name === "col";
  const warning = "The columns below are Glue's, and need not be the table's, which are in its Delta Lake log.";
  return [
    rows
      ? section(
          "Columns",
          grid(["Name", "Type"], rows, "The log has no columns.", "stacked"),
          note("These are from the table's log."),
        )
      : callout("warning", `${warning} ${whyNot}`),
    section(
      "Columns in Glue",
      glueColumns(table),
      hasPlaceholder && note(["In Glue, Spark stores only a placeholder, named ", code("col"), "."]),
    ),
  ];
}

/** @param {Json} view */
function viewColumns(view) {
  const sql = viewSqlOf(view);
  return [
    section("The view's query", sql ? h("pre", { class: "card" }, sql) : note("The view has no ViewOriginalText.")),
    section("Columns", columnGrid(columnsOf(view).current, "Glue lists no columns for this view.")),
  ];
}

/** @type {Tab} */
export async function columnsTab(table, api, route) {
  if (isView(table)) return viewColumns(table);
  const format = formatOf(table);
  const columns =
    format === "Delta Lake" ? await deltaColumns(table, api, route) : section("Columns", glueColumns(table));
  const keys = section("Partition keys", columnGrid(table.PartitionKeys, "The table is not partitioned."));
  if (!format) return [columns, keys];
  const partitioning = route.query.version
    ? note(`Glue's versions do not hold it. It is in the ${format} metadata.`)
    : later("Reading the metadata…", partitioningOf(table, api, route));
  return [columns, table.PartitionKeys?.length > 0 && keys, section("Partitioning", partitioning)];
}
