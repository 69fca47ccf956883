// One table, in tabs.

import { accessTab } from "./access.js";
import { onRefusal } from "./api.js";
import { columnsTab } from "./columns.js";
import { h } from "./dom.js";
import { filePartitionsTab } from "./file-partitions.js";
import { columnsOf, formatOf, hasProjection, isView, viewSqlOf } from "./formats.js";
import { hiddenColumns } from "./hidden.js";
import { icebergTab } from "./iceberg.js";
import { catalogOf, obstacleTo, targetLink } from "./links.js";
import { lintTab } from "./lint.js";
import { pageOf } from "./pages.js";
import { partitionsTab } from "./partitions.js";
import { tableOf, urlOf, urlWith } from "./route.js";
import {
  badge,
  callout,
  code,
  count,
  facts,
  failure,
  grid,
  heading,
  link,
  parameterSection,
  tabs,
  time,
  timeCell,
} from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {(table: Json, api: Api, route: Route) => Promise<Child>} Tab */
/** @typedef {{table: Json, target?: Child, obstacle?: Child, isDenied?: boolean}} Opened */

const VERSIONS_PER_PAGE = 50;
/** @type {Record<string, "good" | "bad" | undefined>} */
const INDEX_TONES = { ACTIVE: "good", FAILED: "bad" };

/** Another tab of the table. The filter goes along. @param {Route} route @param {string} tab @param {string} [version] */
function tabUrl(route, tab, version) {
  const { where, registered } = route.query;
  return urlOf(route, [...route.path.slice(0, 3), tab], { where, registered, version });
}

/** @param {Json} order One of SortColumns. */
const sortTerm = (order) => `${order.Column} ${order.SortOrder === 1 ? "ASC" : "DESC"}`;

/** @type {Tab} */
const anyPartitionsTab = (table, api, route) =>
  (formatOf(table) ? filePartitionsTab : partitionsTab)(table, api, route);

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
      ["Buckets", storage.NumberOfBuckets > 0 && count(storage.NumberOfBuckets)],
      ["Bucket columns", code(storage.BucketColumns?.join(", "))],
      ["Sort columns", code(storage.SortColumns?.map(sortTerm).join(", "))],
      ["View", code(viewSqlOf(table))],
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

/** What it means for the table to have no index. @param {Json} table */
function withoutIndexes(table) {
  if (formatOf(table)) return "The table needs no partition index, since its partitions are in its own metadata.";
  if (!table.PartitionKeys?.length) {
    return `${isView(table) ? "A view" : "The table"} needs no partition index, since it has no partition keys.`;
  }
  return hasProjection(table)
    ? "The table has no partition index. Athena needs none, since it projects the partitions."
    : "The table has no partition index, so Glue scans it for every filter.";
}

/** @type {Tab} */
async function indexesTab(table, api, route) {
  const indexes = await api.all("AWSGlue.GetPartitionIndexes", tableOf(route), "PartitionIndexDescriptorList");
  const rows = indexes.map((index) => [
    index.IndexName,
    code(index.Keys.map((/** @type {Json} */ key) => `${key.Name} ${key.Type}`).join(", ")),
    badge(INDEX_TONES[index.IndexStatus] ?? "warning", index.IndexStatus),
    index.BackfillErrors?.map(backfillError),
  ]);
  return grid(["Index", "Keys", "State", "Errors"], rows, withoutIndexes(table), "indexes stacked");
}

/** @type {Tab} */
async function versionsTab(table, api, route) {
  const listing = api.list("AWSGlue.GetTableVersions", tableOf(route), "TableVersions");
  const { items, pager } = await pageOf(listing, VERSIONS_PER_PAGE, route);
  const rows = items.map(({ VersionId: version, Table: then }) => [
    [
      link(tabUrl(route, "columns", version), `Version ${version}`),
      version === table.VersionId && [" ", badge("plain", "current")],
    ],
    timeCell(then.UpdateTime),
    count(columnsOf(then).current.length),
    code(then.StorageDescriptor?.Location),
  ]);
  return [grid(["Version", "Saved", "Columns", "Location"], rows, "The table has no versions."), pager];
}

/**
 * A versioned tab can show an earlier version. Partitions and indexes have none.
 * A tab that is `ofLink` has something to show of a link that cannot be followed.
 * @typedef {{id: string, text: string, show: Tab, versioned: boolean, ofLink?: boolean}} TabEntry
 */

/** @type {TabEntry} */
const PARTITIONS = { id: "partitions", text: "Partitions", show: anyPartitionsTab, versioned: false };
/** @type {TabEntry} */
const COLUMNS = { id: "columns", text: "Columns", show: columnsTab, versioned: true };

/** @type {TabEntry[]} */
const TABS = [
  PARTITIONS,
  COLUMNS,
  { id: "iceberg", text: "Iceberg", show: icebergTab, versioned: false },
  { id: "properties", text: "Properties", show: propertiesTab, versioned: true, ofLink: true },
  { id: "indexes", text: "Indexes", show: indexesTab, versioned: false },
  { id: "versions", text: "Versions", show: versionsTab, versioned: false, ofLink: true },
  { id: "lint", text: "Lint", show: lintTab, versioned: false },
  { id: "access", text: "Access", show: accessTab, versioned: false, ofLink: true },
];

/** @param {Json} table @param {Api} api @param {Route} route */
async function followLink({ TargetTable: target }, api, route) {
  if (!target) return {};
  const { Database: database } = await api.call("AWSGlue.GetDatabase", { Name: route.path[1] });
  return {
    target: targetLink(target, catalogOf(database.TargetDatabase, route)),
    obstacle: await obstacleTo(target, database, api, route),
  };
}

/**
 * The table, with where it leads and what keeps it from being shown.
 * @param {string | undefined} version @param {Api} api @param {Route} route @returns {Promise<Opened>}
 */
async function openTable(version, api, route) {
  const [, database, name] = route.path;
  const { Table: table } = version
    ? (await api.call("AWSGlue.GetTableVersion", { ...tableOf(route), VersionId: version })).TableVersion
    : await api.call("AWSGlue.GetTable", { DatabaseName: database, Name: name });
  return { table, ...(await followLink(table, api, route)) };
}

/** Of a table that is denied, only the name is known. @param {Error} refusal @param {string} name @returns {Opened} */
function deniedTable(refusal, name) {
  const obstacle = failure(refusal, h("p", {}, "The console calls as the account's root."));
  return { table: { Name: name }, obstacle, isDenied: true };
}

/** @param {Api} api @param {Route} route */
export async function tableView(api, route) {
  const [, database, name, tabId] = route.path;
  const chosen = TABS.find(({ id }) => id === tabId);
  const version = chosen?.versioned ? route.query.version : undefined;
  const { table, target, obstacle, isDenied } = await openTable(version, api, route).catch(
    onRefusal((refusal) => deniedTable(refusal, name), "AccessDeniedException"),
  );
  const hasKeys = table.PartitionKeys?.length > 0;
  const tab = chosen ?? (hasKeys || formatOf(table) ? PARTITIONS : COLUMNS);
  // An import can give a link partitions of its own.
  const hasContent = isDenied ? tab.id === "access" : !obstacle || tab.ofLink || hasKeys;
  const [hidden, content] = await Promise.all([
    !obstacle && hiddenColumns(api, route),
    hasContent && tab.show(table, api, route).catch(failure),
  ]);

  const shown = TABS.filter(({ id }) => id !== "iceberg" || table.Parameters?.metadata_location);
  const links = shown.map(({ id, text, versioned }) => ({
    id: `tab-${id}`,
    href: tabUrl(route, id, versioned ? version : ""),
    text,
    current: id === tab.id,
  }));
  const current = link(urlWith(route, { version: "" }), "See the current one.");
  return [
    heading(
      [
        [urlOf(route), "Databases"],
        [urlOf(route, ["db", database]), database],
      ],
      table.Name,
      target,
    ),
    tabs("Table", links),
    version && callout("warning", `This is version ${version}. `, current),
    obstacle,
    hidden,
    content,
  ];
}
