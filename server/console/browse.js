// The lists that lead to a table: databases and tables.

import { emptyCatalog } from "./catalogs.js";
import { formatOf } from "./formats.js";
import { governs, mayBeShort, readUnhidden } from "./hidden.js";
import { catalogOf, targetLink } from "./links.js";
import { pageOf } from "./pages.js";
import { urlOf } from "./route.js";
import { code, facts, failure, grid, heading, link, parameterSection, section, timeCell } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 100;

/** @param {Api} api @param {Route} route */
export async function databasesView(api, route) {
  /** @param {Api} caller */
  const read = (caller) => pageOf(caller.list("AWSGlue.GetDatabases", {}, "DatabaseList"), PAGE_SIZE, route);
  const { items, pager, caveat, isWhole } = await readUnhidden(read, api, route);
  if (items.length === 0 && (isWhole || !caveat)) return [await emptyCatalog(api, route), caveat];
  const rows = items.map((database) => [
    link(urlOf(route, ["db", database.Name]), database.Name),
    targetLink(database.TargetDatabase, route) ?? database.Description,
    code(database.LocationUri),
    timeCell(database.CreateTime),
  ]);
  return [
    heading([], "Databases"),
    caveat,
    grid(["Name", "Description", "Location", "Created"], rows, "No database is listed.", "stacked named"),
    pager,
  ];
}

/** @param {Json} database @param {Api} api @param {Route} route */
async function tableList(database, api, route) {
  /** @param {Api} caller */
  const read = (caller) =>
    pageOf(caller.list("AWSGlue.GetTables", { DatabaseName: database.Name }, "TableList"), PAGE_SIZE, route);
  const { items, pager, caveat, isWhole } = await readUnhidden(read, api, route);
  const notice = caveat ?? (!isWhole && governs(database.CreateTableDefaultPermissions) && mayBeShort());
  const ifEmpty = notice && !isWhole ? "No table is listed." : "This database has no tables.";
  const home = catalogOf(database.TargetDatabase, route);
  const rows = items.map((table) => [
    link(urlOf(route, ["db", database.Name, table.Name]), table.Name),
    targetLink(table.TargetTable, home) ?? table.Parameters?.table_type ?? table.TableType,
    formatOf(table)
      ? "Keys are in its metadata"
      : code(table.PartitionKeys?.map((/** @type {Json} */ key) => key.Name).join(", ")),
    code(table.StorageDescriptor?.Location),
    timeCell(table.UpdateTime),
  ]);
  return [
    notice,
    grid(["Table", "Type", "Partition keys", "Location", "Updated"], rows, ifEmpty, "stacked named"),
    pager,
  ];
}

/** @param {Api} api @param {Route} route */
export async function tablesView(api, route) {
  /** @param {Api} caller */
  const read = (caller) => caller.call("AWSGlue.GetDatabase", { Name: route.path[1] });
  const { Database: database } = await readUnhidden(read, api, route);
  // A link whose target is gone still shows where it leads.
  const tables = await tableList(database, api, route).catch(failure);
  return [
    heading([[urlOf(route), "Databases"]], database.Name, targetLink(database.TargetDatabase, route)),
    facts([
      ["Description", database.Description],
      ["Location", code(database.LocationUri)],
    ]),
    parameterSection("Parameters", database.Parameters),
    section("Tables", tables),
  ];
}
