// Shows the view that the URL names.

import { Api } from "./api.js";
import { arrive, depart } from "./arrival.js";
import { databasesView, tablesView } from "./browse.js";
import { callsView } from "./calls.js";
import { catalogsView } from "./catalogs.js";
import { connectionsView } from "./connections.js";
import { crawlersView } from "./crawlers.js";
import { h, nodes } from "./dom.js";
import { dropDrafts, holdDrafts } from "./drafts.js";
import { executionsView } from "./executions.js";
import { queryView } from "./query.js";
import { registryView } from "./registry.js";
import { go, nameOf, parseRoute, urlOf } from "./route.js";
import { tableView } from "./table.js";
import { failure, heading, link, note, tabs } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./route.js").Route} Route */

const header = /** @type {HTMLElement} */ (document.querySelector("header"));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
let leaving = new AbortController();
let shownPath = "";

/** The path is db/DATABASE/TABLE, or a start of that. @param {Api} api @param {Route} route */
function browsingView(api, route) {
  const [, database, table] = route.path;
  if (table) return tableView(api, route);
  return database ? tablesView(api, route) : databasesView(api, route);
}

/** By the first name of a route's path. @type {Map<string, {tab?: string, view: (api: Api, route: Route) => Promise<Child>}>} */
const VIEWS = new Map([
  ["db", { tab: "Databases", view: browsingView }],
  ["connections", { tab: "Connections", view: connectionsView }],
  ["schemas", { tab: "Schemas", view: registryView }],
  ["crawlers", { tab: "Crawlers", view: crawlersView }],
  ["query", { tab: "Query", view: queryView }],
  ["executions", { tab: "Executions", view: executionsView }],
  ["calls", { tab: "Recent calls", view: callsView }],
  ["catalogs", { view: catalogsView }],
]);

/** @param {Route} route */
const viewNameOf = (route) => route.path[0] ?? "db";

/** @param {Route} route */
function masthead(route) {
  const shown = viewNameOf(route);
  const items = [...VIEWS].flatMap(([name, { tab }]) => {
    const href = urlOf(route, name === "db" ? [] : [name]);
    return tab ? { id: name, href, text: tab, current: name === shown } : [];
  });
  return [
    h("a", { class: "brand", href: urlOf(route) }, h("img", { src: "/console/icon.svg", alt: "" }), "gluepot"),
    tabs("Console", items),
    h("a", { class: "button", href: urlOf(route, ["catalogs"]), title: "Pick account and region" }, nameOf(route)),
  ];
}

/** @param {Route} route */
const noSuchPage = (route) => [heading([], "No such page"), note(link(urlOf(route), "See the databases."))];

/** @param {Api} api @param {Route} route @returns {Promise<Child>} */
async function viewOf(api, route) {
  // The server would take any other key for the default account.
  if (!/^\d{12}$/.test(route.account)) return noSuchPage(parseRoute(""));
  return VIEWS.get(viewNameOf(route))?.view(api, route) ?? noSuchPage(route);
}

function currentRoute() {
  try {
    return parseRoute(location.hash);
  } catch {
    return parseRoute("#/broken");
  }
}

/** @param {Event} [navigation] Absent on the first load, which leaves the focus alone. */
async function show(navigation) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const route = currentRoute();
  const place = depart();
  dropDrafts();
  main.setAttribute("aria-busy", "true");
  const content = await viewOf(new Api(route, signal), route).catch(
    (error) => !signal.aborted && [heading([[urlOf(route), "Databases"]], "Cannot show this"), failure(error)],
  );
  if (signal.aborted) return;

  const focused = navigation && (document.activeElement?.id ?? "");
  const isPaging = Boolean(document.activeElement?.closest(".pager"));
  const path = urlOf(route, route.path);
  if (path !== shownPath) dropDrafts();
  shownPath = path;
  const restoreDrafts = holdDrafts(main);
  header.replaceChildren(...masthead(route));
  main.replaceChildren(...nodes(content));
  main.removeAttribute("aria-busy");
  restoreDrafts();
  arrive(main, { focused, isPaging, place }, signal);
}

/** A browser does nothing for a link to the view that it shows. @param {MouseEvent} click */
function reloadOnOwnLink(click) {
  const opensElsewhere = click.ctrlKey || click.metaKey || click.shiftKey || click.altKey;
  const href = /** @type {Element} */ (click.target).closest("a")?.href;
  if (opensElsewhere || href !== location.href) return;
  click.preventDefault();
  go(location.hash);
}

addEventListener("click", reloadOnOwnLink);
addEventListener("hashchange", show);
show();
