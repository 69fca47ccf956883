// The lists that lead to a table: catalogs, databases and tables.

import { h } from "./dom.js";
import { go, urlOf } from "./route.js";
import { badge, code, facts, grid, heading, link, note, pager, section, time } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 100;

/** @param {Api} api @param {Route} route */
async function catalogsWithData(api, route) {
  const catalogs = await api.all("Gluepot.ListCatalogs", {}, "Catalogs");
  return catalogs.map(({ Account: account, Region: region }) => [
    link(urlOf({ account, region }), `${account} · ${region}`),
    account === route.account && region === route.region && badge("plain", "current"),
  ]);
}

/** @param {Api} api @param {Route} route */
export async function catalogsView(api, route) {
  const account = h("input", { value: route.account, required: "", pattern: "[0-9]{12}", title: "12 digits" });
  const region = h("input", { value: route.region, required: "", pattern: "[A-Za-z0-9\\-]+", title: "Like us-east-1" });
  const fields = [h("label", {}, "Account", account), h("label", {}, "Region", region)];
  const form = h("form", { class: "fields" }, fields, h("button", {}, "Open"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(urlOf({ account: account.value, region: region.value }));
  });
  return [
    heading([], "Account and region"),
    note("Each pair has a catalog of its own. A client's account is its access key, if that is 12 digits."),
    form,
    section("Written to", grid(["Catalog", ""], await catalogsWithData(api, route), "No catalog has been written to.")),
  ];
}

/** @param {Api} api @param {Route} route */
async function emptyCatalog(api, route) {
  const target = `--account ${route.account} --region ${route.region}`;
  const aws = `AWS_ACCESS_KEY_ID=${route.account} AWS_SECRET_ACCESS_KEY=any aws glue create-database \\
  --endpoint-url ${location.origin} --region ${route.region} --database-input Name=sales`;
  const ways = [
    ["Point any Glue client at this address:", aws],
    ["Import an export, or what the AWS CLI printed:", `gluepot ${target} import tables.json`],
    ["Start the server with a sample table, in the default catalog:", "gluepot-server --sample"],
  ];
  const others = (await catalogsWithData(api, route)).filter(([, isCurrent]) => !isCurrent);
  return [
    heading([], "This catalog is empty"),
    ways.map(([text, command]) => [h("p", {}, text), h("pre", { class: "card" }, command)]),
    others.length > 0 && section("Did your client use another account or region?", grid(["Catalog", ""], others, "")),
  ];
}

/** @param {Api} api @param {Route} route */
export async function databasesView(api, route) {
  const request = { NextToken: route.query.page };
  const { items, next } = await api.page("AWSGlue.GetDatabases", request, "DatabaseList", PAGE_SIZE);
  if (items.length === 0 && !route.query.page) return emptyCatalog(api, route);
  const rows = items.map((database) => [
    link(urlOf(route, ["db", database.Name]), database.Name),
    database.Description,
    code(database.LocationUri),
    time(database.CreateTime),
  ]);
  return [
    heading([], "Databases"),
    grid(["Name", "Description", "Location", "Created"], rows, "No more databases."),
    pager(route, next),
  ];
}

/** @param {Api} api @param {Route} route */
export async function tablesView(api, route) {
  const [, name] = route.path;
  const [{ Database: database }, { items, next }] = await Promise.all([
    api.call("AWSGlue.GetDatabase", { Name: name }),
    api.page("AWSGlue.GetTables", { DatabaseName: name, NextToken: route.query.page }, "TableList", PAGE_SIZE),
  ]);
  const rows = items.map((table) => [
    link(urlOf(route, ["db", name, table.Name]), table.Name),
    table.Parameters?.table_type ?? table.TableType,
    code(table.PartitionKeys?.map((/** @type {Json} */ key) => key.Name).join(", ")),
    code(table.StorageDescriptor?.Location),
    time(table.UpdateTime),
  ]);
  return [
    heading([[urlOf(route), "Databases"]], database.Name),
    facts([
      ["Description", database.Description],
      ["Location", code(database.LocationUri)],
    ]),
    grid(["Table", "Type", "Partition keys", "Location", "Updated"], rows, "This database has no tables."),
    pager(route, next),
  ];
}
