// What a table's properties say of its format.

/** @typedef {import("./api.js").Json} Json */

/** "Iceberg" or "Delta Lake", whose own metadata has the columns and the partitions. @param {Json} table */
export function formatOf({ Parameters = {} }) {
  const type = Parameters.table_type?.toLowerCase();
  if (type === "iceberg") return "Iceberg";
  return type === "delta" || Parameters["spark.sql.sources.provider"]?.toLowerCase() === "delta" ? "Delta Lake" : null;
}

/** @param {Json} table */
export function hasProjection({ Parameters = {} }) {
  return Object.entries(Parameters).some(
    ([name, value]) => `${name}=${value}`.toLowerCase() === "projection.enabled=true",
  );
}

/** @param {Json} table */
export const isView = (table) => table.TableType === "VIRTUAL_VIEW";

/** A view's query. Athena and Trino store it as JSON in base64, and others as it is. @param {Json} table @returns {string} */
export function viewSqlOf({ ViewOriginalText: text = "" }) {
  const encoded = /^\/\* Presto (?:Materialized )?View: (.*) \*\/$/s.exec(text)?.[1];
  if (!encoded) return text;
  try {
    const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
    const sql = JSON.parse(new TextDecoder().decode(bytes)).originalSql;
    return typeof sql === "string" ? sql : text;
  } catch {
    return text;
  }
}

/** Iceberg's writers keep dropped and renamed columns in Glue. @param {Json} column */
const isFormer = (column) => column.Parameters?.["iceberg.field.current"] === "false";

/** @param {Json} table */
export function columnsOf(table) {
  /** @type {Json[]} */
  const all = table.StorageDescriptor?.Columns ?? [];
  return { current: all.filter((column) => !isFormer(column)), former: all.filter(isFormer) };
}
