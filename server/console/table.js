// One table, in tabs.

import { h } from "./dom.js";
import { partitionsTab } from "./partitions.js";
import { urlOf } from "./route.js";
import { badge, code, count, facts, grid, heading, link, pager, section, tabs, time } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {(table: Json, api: Api, route: Route) => Promise<import("./dom.js").Child>} Tab */

const VERSIONS_PER_PAGE = 50;
/** @type {Record<string, "good" | "bad" | undefined>} */
const INDEX_TONES = { ACTIVE: "good", FAILED: "bad" };

/** @param {Json[] | undefined} columns @param {string} ifEmpty */
function columnGrid(columns = [], ifEmpty) {
  const rows = columns.map((column) => [column.Name, code(column.Type), column.Comment]);
  return grid(["Name", "Type", "Comment"], rows, ifEmpty);
}

/** @param {string} title @param {Record<string, string> | undefined} parameters */
function parameterSection(title, parameters = {}) {
  const rows = Object.keys(parameters)
    .sort()
    .map((name) => [code(name), code(parameters[name])]);
  return rows.length > 0 && section(title, grid(["Name", "Value"], rows, ""));
}

/** @type {Tab} */
async function columnsTab(table) {
  return [
    section("Columns", columnGrid(table.StorageDescriptor?.Columns, "The table has no columns.")),
    section("Partition keys", columnGrid(table.PartitionKeys, "The table is not partitioned.")),
  ];
}

/** @type {Tab} */
async function propertiesTab(table) {
  const storage = table.StorageDescriptor ?? {};
  return [
    facts([
      ["Description", table.Description],
      ["Type", table.TableType],
      ["Owner", table.Owner],
      ["Location", code(storage.Location)],
      ["Input format", code(storage.InputFormat)],
      ["Output format", code(storage.OutputFormat)],
      ["SerDe", code(storage.SerdeInfo?.SerializationLibrary)],
      ["View", code(table.ViewOriginalText)],
      ["Version", table.VersionId],
      ["Created", time(table.CreateTime)],
      ["Updated", time(table.UpdateTime)],
    ]),
    parameterSection("Parameters", table.Parameters),
    parameterSection("Storage parameters", storage.Parameters),
    parameterSection("SerDe parameters", storage.SerdeInfo?.Parameters),
  ];
}

/** @param {Json} error */
function backfillError(error) {
  const partitions = error.Partitions?.map((/** @type {Json} */ partition) => `[${partition.Values.join(", ")}]`);
  return h("p", {}, error.Code, " ", code(partitions?.join(" ")));
}

/** @type {Tab} */
async function indexesTab(table, api) {
  const request = { DatabaseName: table.DatabaseName, TableName: table.Name };
  const indexes = await api.all("AWSGlue.GetPartitionIndexes", request, "PartitionIndexDescriptorList");
  const rows = indexes.map((index) => [
    index.IndexName,
    code(index.Keys.map((/** @type {Json} */ key) => `${key.Name} ${key.Type}`).join(", ")),
    badge(INDEX_TONES[index.IndexStatus] ?? "warning", index.IndexStatus),
    index.BackfillErrors?.map(backfillError),
  ]);
  return grid(
    ["Index", "Keys", "State", "Errors"],
    rows,
    "The table has no partition index, so Glue scans it for every filter.",
  );
}

/** @type {Tab} */
async function versionsTab(table, api, route) {
  const request = { DatabaseName: table.DatabaseName, TableName: table.Name, NextToken: route.query.page };
  const { items, next } = await api.page("AWSGlue.GetTableVersions", request, "TableVersions", VERSIONS_PER_PAGE);
  const rows = items.map(({ VersionId: version, Table: then }) => [
    [
      link(urlOf(route, ["db", table.DatabaseName, table.Name, "columns"], { version }), `Version ${version}`),
      version === table.VersionId && [" ", badge("plain", "current")],
    ],
    time(then.UpdateTime),
    count(then.StorageDescriptor?.Columns?.length ?? 0),
    code(then.StorageDescriptor?.Location),
  ]);
  return [grid(["Version", "Saved", "Columns", "Location"], rows, "No more versions."), pager(route, next)];
}

// A versioned tab can show an earlier version. Partitions and indexes have none.
const TABS = [
  { id: "partitions", text: "Partitions", show: partitionsTab, versioned: false },
  { id: "columns", text: "Columns", show: columnsTab, versioned: true },
  { id: "properties", text: "Properties", show: propertiesTab, versioned: true },
  { id: "indexes", text: "Indexes", show: indexesTab, versioned: false },
  { id: "versions", text: "Versions", show: versionsTab, versioned: false },
];

/** @param {Api} api @param {Route} route */
export async function tableView(api, route) {
  const [, database, name, tabId] = route.path;
  const chosen = TABS.find(({ id }) => id === tabId);
  const version = chosen?.versioned ? route.query.version : undefined;
  const { Table: table } = version
    ? (await api.call("AWSGlue.GetTableVersion", { DatabaseName: database, TableName: name, VersionId: version }))
        .TableVersion
    : await api.call("AWSGlue.GetTable", { DatabaseName: database, Name: name });
  const tab = chosen ?? TABS[table.PartitionKeys?.length ? 0 : 1];
  const content = await tab.show(table, api, route);

  const links = TABS.map(({ id, text, versioned }) => ({
    id: `tab-${id}`,
    href: urlOf(route, ["db", database, name, id], { version: versioned ? version : "" }),
    text,
    current: id === tab.id,
  }));
  const current = link(urlOf(route, route.path), "See the current one.");
  return [
    heading(
      [
        [urlOf(route), "Databases"],
        [urlOf(route, ["db", database]), table.DatabaseName],
      ],
      table.Name,
    ),
    tabs("Table", links),
    version && h("p", { class: "callout warning" }, `This is version ${version}. `, current),
    content,
  ];
}
