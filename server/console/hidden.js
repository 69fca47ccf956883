// What Lake Formation hides from the account's root, as which the console calls.

import { onRefusal } from "./api.js";
import { administratorsOf, callerFor } from "./principals.js";
import { tableOf } from "./route.js";
import { callout, code, codeList, note } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */

/** Whether what is created with these permissions is governed. @param {Json[] | undefined} defaults */
export const governs = (defaults) =>
  defaults?.every(({ Principal }) => Principal?.DataLakePrincipalIdentifier !== "IAM_ALLOWED_PRINCIPALS") ?? false;

export const mayBeShort = () =>
  callout(
    "warning",
    "This list may be short. The console calls as the account's root, from which Lake Formation hides what it has no " +
      "grant on. To see everything, make the root an administrator.",
  );

const rootHasPolicy = () =>
  callout("warning", "This list may be short. The console calls as the account's root, whose key has a policy.");

/** The keys whose IAM policy could leave items out of a list. @param {Api} api */
async function keysWithPolicies(api) {
  const keys = await api.all("Gluepot.ListAccessPolicies", {}, "Policies");
  return new Set(keys.filter((key) => key.PolicyInJson).map((key) => key.AccessKey));
}

/**
 * Reads a list as an administrator of Lake Formation if one has no policy, since Glue leaves out in silence what the
 * caller may not see. The caveat says who read it, or that it may be short.
 * @template {object} Result
 * @param {(caller: Api) => Promise<Result>} read @param {Api} api @param {Route} route
 * @returns {Promise<Result & {caveat?: Node, isWhole?: boolean}>} It `isWhole` if an administrator read it.
 */
export async function readUnhidden(read, api, route) {
  const { DataLakeSettings: settings = {} } = await api
    .call("LakeFormation.GetDataLakeSettings")
    .catch(onRefusal(() => /** @type {Json} */ ({})));
  const restricted = await keysWithPolicies(api);
  const administrators = administratorsOf(settings, route);
  const administrator = administrators.find((key) => !restricted.has(key));
  if (administrator === route.account) return { ...(await read(api)), isWhole: true };
  if (administrator) {
    const result = await read(callerFor(administrator, api, route)).catch(onRefusal(() => null));
    const caveat = note([
      ["This is what ", code(administrator), " sees, as an administrator of Lake Formation. "],
      "A table's page shows what the account's root sees.",
    ]);
    if (result) return { ...result, caveat, isWhole: true };
  }
  const defaults = [settings.CreateDatabaseDefaultPermissions, settings.CreateTableDefaultPermissions];
  if (restricted.has(route.account)) return { ...(await read(api)), caveat: rootHasPolicy() };
  const mayHide = administrators.length > 0 || defaults.some(governs);
  return { ...(await read(api)), caveat: mayHide ? mayBeShort() : undefined };
}

/** Names the columns of the route's table that the root is not shown. @param {Api} api @param {Route} route */
export async function hiddenColumns(api, route) {
  const request = { ...tableOf(route), Principal: route.account, Operation: "GetTable" };
  const names = await api.call("Gluepot.ExplainAccess", request).then(
    (answer) => answer.HiddenColumns ?? [],
    onRefusal(() => []),
  );
  const reason = "The console calls as the account's root, from which Lake Formation hides these columns: ";
  return names.length > 0 && callout("warning", reason, codeList(names), ".");
}
