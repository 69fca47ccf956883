// Crawlers, their crawls, and classifiers.

import { crawlReport, CrawlWarnings, summaryInWords } from "./crawls.js";
import { h } from "./dom.js";
import { live } from "./live.js";
import { pageOf } from "./pages.js";
import { urlOf, urlWith } from "./route.js";
import { badge, code, facts, grid, heading, link, note, section, time } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 100;

/** @param {string | undefined} state @param {string[]} warnings */
const outcome = (state, warnings = []) =>
  state && [badge(state === "FAILED" ? "bad" : "plain", state), warnings.map((text) => [" ", badge("warning", text)])];

/** Such as "Exclusions: a, b". Empty lists are left out. @param {Json} settings */
const inWords = (settings) =>
  Object.entries(settings)
    .filter(([, value]) => !Array.isArray(value) || value.length > 0)
    .map(([name, value]) => `${name}: ${[value].flat().join(", ")}`);

/** @param {Json} classifier */
function classifierRow(classifier) {
  const [[kind, { Name, Version, CreationTime, LastUpdated, ...settings }]] = Object.entries(classifier);
  // A delimiter can be a blank or a tab, which only JSON shows.
  if (settings.Delimiter) settings.Delimiter = JSON.stringify(settings.Delimiter);
  const lines = inWords(settings).map((line) => h("div", {}, code(line)));
  return [Name, kind, lines, `Version ${Version}`, time(LastUpdated ?? CreationTime)];
}

/** @param {Json[]} classifiers */
function classifierSection(classifiers) {
  const header = ["Name", "Kind", "Settings", "Version", "Updated"];
  return classifiers.length > 0 && section("Classifiers", grid(header, classifiers.map(classifierRow), "", "stacked"));
}

/** A line for each target, with its kind, its path and its settings. @param {Record<string, Json[]>} targets */
const targetList = (targets) =>
  Object.entries(targets).map(([member, ofKind]) =>
    ofKind.map(({ Path, ...settings }) => {
      const words = [Path, ...inWords(settings)].filter(Boolean).join(" · ");
      return h("div", {}, badge("plain", member.replace(/Targets$/, "").replace("Jdbc", "JDBC")), " ", code(words));
    }),
  );

/** An import brings a crawler's LastCrawl, but none of its crawls. @param {Json | undefined} last */
function withoutHistory(last) {
  if (!last) return section("Crawls", note("It has not run."));
  return section(
    "Last crawl",
    facts([
      ["Status", outcome(last.Status)],
      ["Started", time(last.StartTime)],
      ["Error", last.ErrorMessage],
    ]),
    note("This is all that is kept of that crawl, as after an import."),
  );
}

/** The crawls, below the report of the route's or the latest. @param {Api} api @param {Route} route @param {CrawlWarnings} warnings */
async function crawlHistory(api, route, warnings) {
  const [, name] = route.path;
  const request = { CrawlerName: name };
  const { items, pager } = await pageOf(api.list("AWSGlue.ListCrawls", request, "Crawls"), PAGE_SIZE, route);
  if (items.length === 0) return null;
  const report = await api.call("Gluepot.GetCrawlReport", { ...request, CrawlId: route.query.crawl });
  const rows = items.map(async (crawl) => [
    link(urlWith(route, { crawl: crawl.CrawlId }), time(crawl.StartTime)),
    outcome(crawl.State, await warnings.ofCrawl(name, crawl)),
    crawl.ErrorMessage ?? summaryInWords(crawl.Summary),
  ]);
  const title = `${route.query.crawl ? "The crawl" : "The latest crawl,"} of ${time(report.StartTime)}`;
  return [
    section(title, crawlReport(report, route)),
    section("Crawls", grid(["Started", "State", "Outcome"], await Promise.all(rows), "", "stacked"), pager),
  ];
}

/** @param {Json} crawler @param {Route} route */
const crawlerFacts = (crawler, route) =>
  facts([
    ["Description", crawler.Description],
    ["State", crawler.State],
    ["Database", crawler.DatabaseName && link(urlOf(route, ["db", crawler.DatabaseName]), crawler.DatabaseName)],
    ["Targets", targetList(crawler.Targets ?? {})],
    ["Classifiers", crawler.Classifiers?.join(", ")],
    ["Schedule", crawler.Schedule && `${crawler.Schedule.ScheduleExpression}, which gluepot does not fire`],
  ]);

/** @param {Api} api @param {Route} route */
async function crawlerView(api, route) {
  const [, name] = route.path;
  const warnings = new CrawlWarnings(api);
  const read = async () => {
    const { Crawler: crawler } = await api.call("AWSGlue.GetCrawler", { Name: name });
    const { Crawls: latest } = await api.call("AWSGlue.ListCrawls", { CrawlerName: name, MaxResults: 1 });
    // A running crawl's counts grow all the time.
    return { crawler, latest, runningAt: crawler.State !== "READY" && Date.now() };
  };
  const draw = async (/** @type {Json} */ { crawler }) => [
    crawlerFacts(crawler, route),
    (await crawlHistory(api, route, warnings)) ?? withoutHistory(crawler.LastCrawl),
  ];
  const content = await live({ read, draw }, api.signal);
  return [heading([[urlOf(route, ["crawlers"]), "Crawlers"]], name), content];
}

/** @param {Json[]} crawlers @param {Route} route @param {CrawlWarnings} warnings */
async function crawlerGrid(crawlers, route, warnings) {
  const rows = crawlers.map(async (crawler) => [
    link(urlOf(route, ["crawlers", crawler.Name]), crawler.Name),
    crawler.DatabaseName,
    crawler.State,
    outcome(crawler.LastCrawl?.Status, await warnings.ofLastCrawl(crawler)),
  ]);
  const header = ["Name", "Database", "State", "Last crawl"];
  return grid(header, await Promise.all(rows), "This catalog has no crawlers.", "stacked");
}

/** @param {Api} api @param {Route} route */
export async function crawlersView(api, route) {
  if (route.path[1]) return crawlerView(api, route);
  const warnings = new CrawlWarnings(api);
  const read = async () => ({
    ...(await pageOf(api.list("AWSGlue.GetCrawlers", {}, "Crawlers"), PAGE_SIZE, route)),
    classifiers: await api.all("AWSGlue.GetClassifiers", {}, "Classifiers"),
  });
  const draw = async (/** @type {Json} */ { items, pager, classifiers }) => [
    await crawlerGrid(items, route, warnings),
    pager,
    classifierSection(classifiers),
  ];
  const content = await live({ read, draw }, api.signal);
  return [heading([], "Crawlers"), content];
}
