// How an Iceberg or Delta table is partitioned, and how it was before.

import { h } from "./dom.js";
import { tableOf } from "./route.js";
import { codeList } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */

/**
 * @typedef {object} Partitioning
 * @property {string[]} current The fields that new files are partitioned by, such as "day(seen) as seen_day".
 * @property {string[]} former The names of the fields that only earlier specs have.
 * @property {Json} [leading] The Name of the first current field, and the Type of its values if that is known.
 * @property {number} [specId] The current spec of an Iceberg table.
 * @property {(specId: number, key: string) => boolean} lacks Whether the spec has no such field.
 */

/** Without those that were dropped, which Iceberg's first format keeps as void. @param {Json} spec @returns {Json[]} */
const liveFields = (spec) => (spec.Fields ?? []).filter((/** @type {Json} */ field) => field.Transform !== "void");

/** As listings spell it. @param {Json} field @returns {string} */
const keyOf = (field) => field.Name.toLowerCase();

/** @param {Json} field @param {Json[]} columns */
function typeOf({ Transform: transform, SourceId: source }, columns) {
  if (transform.startsWith("bucket")) return "int";
  if (["year", "month", "day", "hour"].includes(transform)) return "string"; // Listed as 2026-07-10-18, or its start.
  return columns.find((column) => column.Id === source)?.Type;
}

/** @param {import("./api.js").Api} api @param {import("./route.js").Route} route @returns {Promise<Partitioning>} */
export async function icebergPartitioning(api, route) {
  const { DatabaseName, TableName } = tableOf(route);
  const described = await api.call("Gluepot.DescribeIcebergTable", { DatabaseName, TableName });
  const request = { DatabaseName, Name: TableName, AttributesToGet: ["LATEST_ICEBERG_METADATA"] };
  const metadata = (await api.call("AWSGlue.GetTable", request)).Table.IcebergTableMetadata;
  /** @type {Map<number, Json[]>} */
  const specs = new Map(metadata.PartitionSpecs?.map((/** @type {Json} */ spec) => [spec.SpecId, liveFields(spec)]));
  /** @type {Partitioning["lacks"]} */
  const lacks = (specId, key) => specs.get(specId)?.every((field) => keyOf(field) !== key.toLowerCase()) ?? false;
  const [first] = specs.get(metadata.DefaultSpecId) ?? [];
  return {
    current: described.Partitioning.filter((/** @type {string} */ field) => !field.startsWith("void(")),
    former: [...new Set([...specs.values()].flat().map(keyOf))].filter((key) => lacks(metadata.DefaultSpecId, key)),
    leading: first && { Name: keyOf(first), Type: typeOf(first, described.Fields) },
    specId: metadata.DefaultSpecId,
    lacks,
  };
}

/** @param {string[]} keys @param {Json[]} columns @returns {Partitioning} */
export function deltaPartitioning(keys, columns) {
  const leading = columns.find((column) => keyOf(column) === keys[0]?.toLowerCase());
  return { current: keys, former: [], leading, lacks: () => false };
}

/** @param {Partitioning} partitioning */
export function partitioningSentence({ current, former }) {
  const flat = former.length > 0 ? "New files are not partitioned." : "The table is not partitioned.";
  return h(
    "p",
    {},
    current.length > 0 ? ["Partitioned by ", codeList(current), "."] : flat,
    former.length > 0 && [" Older files may be partitioned by ", codeList(former), "."],
  );
}
