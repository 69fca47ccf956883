// What `gluepot lint` finds in a table.

import { h } from "./dom.js";
import { formatOf } from "./formats.js";
import { tableOf } from "./route.js";
import { callout, code, count, counted, later, longCallout, note, section, strong } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */

/** @param {import("./widgets.js").Tone} tone @param {Json} finding */
function findingBox(tone, { Rule, Problem, Examples, Cure }) {
  const examples = Examples.map((/** @type {string} */ example) => h("li", {}, code(example)));
  const list = examples.length > 0 && h("ul", {}, examples);
  return longCallout(tone, [strong(Rule), " ", Problem], list, Cure && `Cure: ${Cure}`);
}

/** @param {Json} table @param {Json} report */
function coverage(table, { FilesSeen, FilesOpened, FilesReadInPart, FoldersNotListed }) {
  if (formatOf(table)) return FilesSeen > 0 && note(`gluepot saw ${counted(FilesSeen, "data file")}.`);
  return note([
    `gluepot saw ${counted(FilesSeen, "file")}, and opened ${count(FilesOpened)}.`,
    FilesReadInPart > 0 && ` It read ${count(FilesReadInPart)} of those only in part.`,
    FoldersNotListed > 0 && ` It did not list ${counted(FoldersNotListed, "folder")}.`,
  ]);
}

/** @param {Json} table @param {Json} report */
function reportView(table, report) {
  const findings = report.Findings.map((/** @type {Json} */ finding) => findingBox("warning", finding));
  const notes = report.Notes.map((/** @type {Json} */ finding) => findingBox("plain", finding));
  return [
    report.Unchecked && callout("bad", strong("The files were not checked."), " ", report.Unchecked),
    report.Unchecked
      ? findings.length > 0 && section(`At least ${counted(findings.length, "finding")}`, findings)
      : section(counted(findings.length, "finding"), findings, coverage(table, report)),
    notes.length > 0 && section("Notes", notes),
  ];
}

/** @type {import("./table.js").Tab} */
export async function lintTab(table, api, route) {
  const view = api.call("Gluepot.LintTable", tableOf(route)).then((report) => reportView(table, report));
  return later("Checking the table and its files…", view);
}
