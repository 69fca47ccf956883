// What an Iceberg table's metadata file says.

import { tableOf } from "./route.js";
import { code, count, facts, grid, note, section, timeCell } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */

/** @param {Json} field */
const fieldRow = (field) => [String(field.Id), field.Name, code(field.Type), field.Required ? "Yes" : "No"];

/** @param {Json} snapshot */
const snapshotRow = (snapshot) => [
  code(snapshot.Id),
  timeCell(snapshot.Time),
  snapshot.Operation,
  /^\d{1,15}$/.test(snapshot.Records) ? count(Number(snapshot.Records)) : snapshot.Records,
  code(snapshot.Refs.join(", ")),
];

/** @param {Json} _table @param {import("./api.js").Api} api @param {import("./route.js").Route} route */
export async function icebergTab(_table, api, route) {
  const table = await api.call("Gluepot.DescribeIcebergTable", tableOf(route));
  const title = table.SnapshotCount > table.Snapshots.length ? "The latest snapshots" : "Snapshots";
  return [
    facts([
      ["Format", String(table.FormatVersion)],
      ["Partitioned by", code(table.Partitioning.join(", ")) || "Nothing"],
      ["Snapshots", count(table.SnapshotCount)],
    ]),
    section("Schema", grid(["Id", "Name", "Type", "Required"], table.Fields.map(fieldRow), "It has no fields.")),
    section(
      title,
      grid(
        ["Id", "Time", "Operation", "Total records", "Refs"],
        table.Snapshots.map(snapshotRow),
        "Nothing has been written.",
      ),
      table.Snapshots.length > 0 &&
        note("A total counts the records in all of the snapshot's data files, before any deletes."),
    ),
  ];
}
