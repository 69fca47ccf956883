// What a crawl did, in words.

import { h } from "./dom.js";
import { urlOf } from "./route.js";
import { badge, callout, code, count, counted, grid, link, note, section } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

/** @type {Record<string, string>} */
const CHANGES = {
  CREATED: "Created",
  UPDATED: "Updated",
  PARTITIONS_ONLY: "Only its partitions",
  DEPRECATED: "Deprecated",
  DELETED: "Deleted",
};

/** Such as "3 added, 1 deleted". @param {Record<string, number | undefined>} byVerb */
const tally = (byVerb) =>
  Object.entries(byVerb)
    .flatMap(([verb, number]) => (number ? `${count(number)} ${verb}` : []))
    .join(", ");

/** @param {string | undefined} summary As ListCrawls gives it, with JSON inside JSON. */
export function summaryInWords(summary) {
  if (!summary) return "";
  const { TABLE, PARTITION } = JSON.parse(summary);
  /** @param {string} [text] */
  const countIn = (text = "{}") => JSON.parse(text).Count;
  /** @param {string} title @param {Json} kind */
  const sentence = (title, { ADD, UPDATE, DELETE }) =>
    `${title}: ${tally({ added: countIn(ADD), updated: countIn(UPDATE), deleted: countIn(DELETE) })}.`;
  const sentences = [TABLE && sentence("Tables", TABLE), PARTITION && sentence("Partitions", PARTITION)];
  return sentences.filter(Boolean).join(" ") || "It changed nothing.";
}

/** @param {Json} table A CrawledTable. @param {Route} route */
function tableRow(table, route) {
  const name = `${table.DatabaseName}.${table.TableName}`;
  const partitions = tally({
    added: table.PartitionsAdded,
    updated: table.PartitionsUpdated,
    deprecated: table.PartitionsDeprecated,
    deleted: table.PartitionsDeleted,
  });
  return [
    table.Change === "DELETED" ? name : link(urlOf(route, ["db", table.DatabaseName, table.TableName]), name),
    CHANGES[table.Change],
    partitions,
    code(table.Location),
  ];
}

/** @param {Json} report */
const foundNoTable = ({ State, Tables, TablesLeftOut = 0, TablesUnchanged = 0 }) =>
  State === "COMPLETED" && Tables.length + TablesLeftOut + TablesUnchanged === 0;

/** What a crawl's state does not tell, in few words. @param {Json} report As GetCrawlReport gives it. */
function warningsOf(report) {
  if (report.Unrecorded) return [];
  const findings = report.Findings.length + (report.FindingsLeftOut ?? 0);
  return [...(foundNoTable(report) ? ["no table"] : []), ...(findings > 0 ? [counted(findings, "finding")] : [])];
}

/** The warnings of crawls that have ended. They never change, so a view asks for each only once. */
export class CrawlWarnings {
  /** @type {Map<string, string[]>} */
  known = new Map();

  /** @param {Api} api */
  constructor(api) {
    this.api = api;
  }

  /** @param {string} key @param {() => Promise<string[]>} read */
  async once(key, read) {
    const warnings = this.known.get(key) ?? (await read());
    this.known.set(key, warnings);
    return warnings;
  }

  /** @param {string} name The crawler's. @param {Json} crawl */
  async ofCrawl(name, { CrawlId: id, State: state }) {
    if (state === "RUNNING") return [];
    const request = { CrawlerName: name, CrawlId: id };
    return this.once(id, () => this.api.call("Gluepot.GetCrawlReport", request).then(warningsOf));
  }

  /** @param {Json} crawler */
  async ofLastCrawl({ Name: name, LastCrawl: last }) {
    if (!last) return [];
    return this.once(JSON.stringify([name, last]), async () => {
      const { Crawls: crawls } = await this.api.call("AWSGlue.ListCrawls", { CrawlerName: name, MaxResults: 2 });
      const ended = crawls.find((/** @type {Json} */ crawl) => crawl.State !== "RUNNING");
      return ended ? this.ofCrawl(name, ended) : [];
    });
  }
}

/** @param {Json} report */
function workDone(report) {
  const { State, FilesSeen = 0, PartitionsDone = 0, Tables, TablesLeftOut = 0, TablesUnchanged = 0 } = report;
  const files = counted(FilesSeen, "file");
  if (State === "RUNNING")
    return h("p", {}, `It is running. So far it has seen ${files} and done ${counted(PartitionsDone, "partition")}.`);
  const changed = Tables.length + TablesLeftOut;
  if (foundNoTable(report))
    return callout("warning", `It saw ${files} and found no table that it could store. Glue calls that a success.`);
  const unchanged = TablesUnchanged > 0 ? ` It left ${counted(TablesUnchanged, "table")} unchanged.` : "";
  return h("p", {}, `It saw ${files} and changed ${counted(changed, "table")}.${unchanged}`);
}

/** @param {Json} report As GetCrawlReport gives it. @param {Route} route */
export function crawlReport(report, route) {
  const ending = [
    report.State === "FAILED" && callout("bad", "It failed. ", report.ErrorMessage),
    report.State === "STOPPED" && callout("warning", "It was stopped before its end."),
  ];
  if (report.Unrecorded) return [ending, note("Its tables and findings were not kept.")];
  const tables = report.Tables.map((/** @type {Json} */ table) => tableRow(table, route));
  const findings = report.Findings.map((/** @type {Json} */ each) => [badge("warning", each.Kind), each.Message]);
  return [
    ending,
    workDone(report),
    tables.length > 0 && grid(["Table", "Change", "Partitions", "Location"], tables, "", "stacked"),
    report.TablesLeftOut > 0 && note(`The report had no room for ${counted(report.TablesLeftOut, "more table")}.`),
    findings.length > 0 && section("Findings", grid(["Kind", "What it found"], findings, "", "stacked")),
    report.FindingsLeftOut > 0 && note(`The server's log has ${counted(report.FindingsLeftOut, "more finding")}.`),
  ];
}
