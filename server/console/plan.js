// A reply of ExplainPartitions, as a picture.

import { h } from "./dom.js";
import { badge, callout, code, count, counted, facts, note } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */

/** @param {number} value @param {number} total */
function percent(value, total) {
  const share = (100 * value) / total;
  return share > 0 && share < 0.01 ? "<0.01%" : `${share.toLocaleString("en-US", { maximumFractionDigits: 2 })}%`;
}

/** @param {string} kind @param {string} label @param {number} value @param {number} total */
function bar(kind, label, value, total) {
  const fill = h("div", { class: `fill ${kind}` });
  fill.style.width = value > 0 ? `max(2px, ${(100 * value) / total}%)` : "0";
  return [
    h("span", {}, label),
    h("div", { class: "track" }, fill),
    h("strong", {}, count(value)),
    h("span", { class: "note" }, total > 0 && percent(value, total)),
  ];
}

/** How gluepot read, in a few words. @param {Json} plan An explanation, or a call from the log. */
export function accessOf(plan) {
  /** @type {Record<string, string>} */
  const words = {
    INDEX: `index ${plan.IndexName}`,
    TABLE_ORDER: "key order",
    FULL_SCAN: "full scan",
    EMPTY: "nothing to read",
    PROJECTION: "projection",
  };
  return words[plan.Access];
}

/** @param {Json} plan */
export function onGlue(plan) {
  if (plan.Access === "PROJECTION") return "Athena asks Glue for no partitions.";
  if (plan.GlueIndexName) return badge("good", `index ${plan.GlueIndexName}`);
  const keys = plan.SuggestedIndexKeys?.join(", ");
  return [
    badge("warning", "full scan"),
    ` ${plan.GlueScanReason}`,
    keys && [" An index on ", code(`(${keys})`), " would spare it."],
  ];
}

/** @param {string} kind @param {string[]} texts */
const terms = (kind, texts) => texts.map((text) => h("code", { class: `term ${kind}` }, text));

/** @param {Json} plan */
export function planPicture(plan) {
  const scale = plan.Total ?? plan.Examined; // A projection may have no total.
  const bars = [
    "Total" in plan && bar("total", "Total", plan.Total, scale),
    bar("examined", "Examined", plan.Examined, scale),
    bar("matched", "Matched", plan.Matched, scale),
  ];
  const reading = facts([
    ["Pushed down", terms("pushed", plan.PushedDown)],
    ["Remaining", terms("remaining", plan.Remaining)],
    ["Here", badge(plan.Access === "FULL_SCAN" ? "warning" : "good", accessOf(plan))],
    [
      "Skipped",
      plan.Skips > 0 && `${counted(plan.Skips, "run")} of partitions, ruled out by ${plan.SkippedBy.join(", ")}`,
    ],
    ["On Glue", onGlue(plan)],
  ]);
  return [
    h("div", { class: "card plan" }, h("div", { class: "bars" }, bars), reading),
    plan.Warnings.map((/** @type {string} */ warning) => callout("warning", warning)),
  ];
}

/** The files that each stage leaves of an Iceberg or Delta table. @param {Json} filePlan */
export function stagesPicture(filePlan) {
  return filePlan.Specs.map((/** @type {Json} */ spec) => [
    note([
      filePlan.Specs.length > 1 ? `The files of spec ${spec.Id}` : "The files",
      spec.Partitioning.length > 0 && [", partitioned by ", code(spec.Partitioning.join(", ")), ","],
      " that are left after each stage:",
    ]),
    h(
      "div",
      { class: "bars stages" },
      bar("total", "All", spec.Files, spec.Files),
      "Manifests" in spec && bar("examined", "Manifests", spec.FilesAfterManifests, spec.Files),
      bar("examined", "Partitions", spec.FilesAfterPartitions, spec.Files),
      bar("matched", "Bounds", spec.FilesAfterBounds, spec.Files),
    ),
  ]);
}
