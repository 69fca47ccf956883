// The Schema Registry: registries, their schemas, and those schemas' versions.

import { indented, whyItFailed } from "./definitions.js";
import { h } from "./dom.js";
import { pageOf } from "./pages.js";
import { urlOf } from "./route.js";
import { badge, code, facts, grid, heading, link, parameterSection, section, timeCell } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 100;

/** @param {string} status */
const statusBadge = (status) => badge(status === "AVAILABLE" ? "good" : "bad", status);

/** @param {string} text In ISO 8601. */
const timeOf = (text) => timeCell(Date.parse(text) / 1000);

/** @param {Route} route @param {string} name @param {string} [text] */
const below = (route, name, text = name) => link(urlOf(route, [...route.path, name]), text);

/** @param {Route} route @returns {[string, string][]} */
const trail = (route) =>
  route.path
    .slice(0, -1)
    .map((name, index) => [urlOf(route, route.path.slice(0, index + 1)), index ? name : "Schemas"]);

/** @param {Route} route */
const schemaOf = ({ path }) => ({ SchemaId: { RegistryName: path[1], SchemaName: path[2] } });

/** @param {Api} api @param {Route} route @param {string} operation @param {Json} request @param {string} member */
const page = (api, route, operation, request, member) =>
  pageOf(api.list(`AWSGlue.${operation}`, { ...request, MaxResults: PAGE_SIZE }, member), PAGE_SIZE, route);

/** @param {Api} api @param {Route} route */
async function registriesView(api, route) {
  const { items, pager } = await page(api, route, "ListRegistries", {}, "Registries");
  const rows = items.map((item) => [below(route, item.RegistryName), item.Description, timeOf(item.CreatedTime)]);
  const header = ["Registry", "Description", "Created"];
  return [heading([], "Schemas"), grid(header, rows, "This catalog has no schema registry."), pager];
}

/** @param {Api} api @param {Route} route */
async function schemasView(api, route) {
  const name = route.path[1];
  const { items, pager } = await page(api, route, "ListSchemas", { RegistryId: { RegistryName: name } }, "Schemas");
  const rows = items.map((item) => [below(route, item.SchemaName), item.Description, timeOf(item.UpdatedTime)]);
  const header = ["Schema", "Description", "Updated"];
  return [heading(trail(route), name), grid(header, rows, "This registry has no schemas."), pager];
}

/** @param {Api} api @param {Route} route */
async function schemaView(api, route) {
  const schema = await api.call("AWSGlue.GetSchema", schemaOf(route));
  const { items, pager } = await page(api, route, "ListSchemaVersions", schemaOf(route), "Schemas");
  const rows = items.map((item) => [
    below(route, String(item.VersionNumber), `Version ${item.VersionNumber}`),
    statusBadge(item.Status),
    code(item.SchemaVersionId),
    timeOf(item.CreatedTime),
  ]);
  return [
    heading(trail(route), schema.SchemaName),
    facts([
      ["Description", schema.Description],
      ["Format", schema.DataFormat],
      ["Compatibility", schema.Compatibility],
      ["Checkpoint", String(schema.SchemaCheckpoint)],
      ["ARN", code(schema.SchemaArn)],
    ]),
    section("Versions", grid(["Version", "Status", "Id", "Created"], rows, "This schema has no versions."), pager),
  ];
}

/** @param {Api} api @param {Route} route */
async function versionView(api, route) {
  const request = { ...schemaOf(route), SchemaVersionNumber: { VersionNumber: Number(route.path[3]) } };
  const version = await api.call("AWSGlue.GetSchemaVersion", request);
  const { MetadataInfoMap: metadata } = await api.call("AWSGlue.QuerySchemaVersionMetadata", request);
  const pairs = Object.entries(metadata).map(([key, info]) => [
    key,
    [info, ...info.OtherMetadataValueList].map((each) => each.MetadataValue).join(", "),
  ]);
  return [
    heading(trail(route), `Version ${version.VersionNumber}`),
    facts([
      ["Status", statusBadge(version.Status)],
      ["Id", code(version.SchemaVersionId)],
      ["Created", timeOf(version.CreatedTime)],
    ]),
    version.Status === "FAILURE" && section("Why it failed", await whyItFailed(api, version.SchemaVersionId)),
    parameterSection("Metadata", Object.fromEntries(pairs)),
    section("Definition", h("pre", { class: "card" }, indented(version.SchemaDefinition))),
  ];
}

/** The path is schemas/REGISTRY/SCHEMA/VERSION, or a start of that. @param {Api} api @param {Route} route */
export const registryView = (api, route) =>
  ([registriesView, schemasView, schemaView][route.path.length - 1] ?? versionView)(api, route);
