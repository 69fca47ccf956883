// What an Athena query would read, table by table.

import { h } from "./dom.js";
import { onGlue, stagesPicture } from "./plan.js";
import { urlOf } from "./route.js";
import { badge, callout, code, count, counted, facts, grid, link, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

/** @param {Json} scan */
const isUpperBound = (scan) => scan.UpperBoundReasons.length > 0;

/** @param {Json | undefined} size */
const filesOf = (size) => size && `${count(size.Files)}, of ${counted(size.Bytes, "byte")}`;

/** @param {Json} scan */
function fileFacts(scan) {
  const total = scan.Metadata?.Total;
  return facts([
    [
      "Selected",
      "Partitions" in scan && `${count(scan.Partitions)}${total === undefined ? "" : ` of ${count(total)}`} partitions`,
    ],
    ["Columns", scan.Columns.length > 0 ? code(scan.Columns.join(", ")) : "none"],
    ["Files", filesOf(scan.Files)],
    ["Delete files", filesOf(scan.FilePlan?.DeleteFiles)],
    ["Scanned", scan.Files && (isUpperBound(scan) ? "at most " : "") + counted(scan.DataScannedInBytes, "byte")],
    ["Upper bound", scan.UpperBoundReasons.join(" ")],
  ]);
}

/** Whether the terms together leave out a partition. Undefined if that was not counted. @param {Json} scan */
function dropsPartitions(scan) {
  /** @type {Json[] | undefined} */
  const specs = scan.FilePlan?.Specs;
  if (specs) return specs.some((spec) => spec.FilesAfterPartitions < spec.Files);
  const total = scan.Metadata?.Total;
  return total === undefined || !("Partitions" in scan) ? undefined : scan.Partitions < total;
}

/** A term's Prunes says only that Athena tests partitions by it, and not that any fails. @param {Json} term @param {Json} scan */
function effect(term, scan) {
  if (!term.Prunes) return badge("warning", "Prunes" in term ? "does not prune" : "cannot tell");
  const drops = dropsPartitions(scan);
  if (drops === false && scan.Unpruned && !scan.Undecided) return badge("warning", "keeps everything");
  const isAlone = scan.Terms.every((/** @type {Json} */ other) => other === term || other.Prunes === false);
  return drops && isAlone ? badge("good", "prunes") : badge("plain", "can prune");
}

/** @param {Json} scan @param {Route} route */
function scanSection(scan, route) {
  const name = `${scan.DatabaseName}.${scan.TableName}`;
  const terms = scan.Terms.map((/** @type {Json} */ term) => [code(term.Text), effect(term, scan), term.Reason]);
  const metadata = scan.Metadata;
  return section(
    scan.Alias ? `${name} AS ${scan.Alias}` : name,
    scan.Unpruned && callout("warning", `${scan.UnprunedReason} ${scan.UnprunedHint}`),
    scan.Warnings.map((/** @type {string} */ warning) => callout("warning", warning)),
    grid(["Term", "Effect", "Why"], terms, "No condition reaches this table.", "stacked"),
    metadata && [
      h("h3", {}, "Finding the partitions"),
      h(
        "div",
        { class: "card padded" },
        facts([
          ["Filter", code(metadata.Filter) || "none"],
          ["Matched", counted(metadata.Matched, "partition")],
          ["On Glue", onGlue(metadata)],
        ]),
      ),
    ],
    h("h3", {}, "Athena scans the files"),
    h("div", { class: "card padded" }, scan.FilePlan && stagesPicture(scan.FilePlan), fileFacts(scan)),
    note(link(urlOf(route, ["db", scan.DatabaseName, scan.TableName]), `Open ${name}`)),
  );
}

/** @param {Json} explanation A reply of ExplainSql. @param {Route} route */
export function scansOf({ Scans: scans, DataScannedInBytes: bytes }, route) {
  if (scans.length === 0) return note("The query reads no table's data. Metadata is not counted.");
  const roughly = scans.some(isUpperBound) ? "at most " : "about ";
  const total =
    bytes === undefined
      ? "The total is not known, since the files of a table could not be counted."
      : `In total, the query would scan ${bytes > 0 ? roughly : ""}${counted(bytes, "byte")}.`;
  return [callout("plain", total), scans.map((/** @type {Json} */ scan) => scanSection(scan, route))];
}
