// The principals that a catalog's policies and grants name.

import { Api, onRefusal } from "./api.js";
import { parseRoute } from "./route.js";

/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Catalog} Catalog */

/** An account's id stands for its root. @param {string} principal */
const asKey = (principal) => /^arn:[^:]*:iam::(\d{12}):root$/.exec(principal)?.[1] ?? principal;

/** A key that names no account is of the default one. @param {string} principal */
const accountOf = (principal) => /^(?:arn:[^:]*:\w+::)?(\d{12})(?::|$)/.exec(principal)?.[1] ?? parseRoute("").account;

/** False for a group, such as "*" or IAM_ALLOWED_PRINCIPALS, and for a session. @param {string} principal */
const isOneCaller = (principal) => /^(\d{12}$|arn:[^:]*:iam::\d{12}:(root$|user\/|role\/))/.test(principal);

/** @param {Json} entry A grant. @returns {string} */
export const granteeOf = (entry) => entry.Principal.DataLakePrincipalIdentifier;

/** The catalog's resource policy, or null. @param {Api} api @returns {Promise<Json | null>} */
export const resourcePolicy = (api) =>
  api.call("AWSGlue.GetResourcePolicy").then(
    (reply) => JSON.parse(reply.PolicyInJson),
    onRefusal(() => null, "EntityNotFoundException"),
  );

/** The keys of Lake Formation's administrators, with the account's root first. @param {Json} settings @param {Catalog} catalog */
export function administratorsOf(settings, { account }) {
  const all = [...(settings.DataLakeAdmins ?? []), ...(settings.ReadOnlyAdmins ?? [])];
  const keys = all.map((principal) => asKey(principal.DataLakePrincipalIdentifier));
  return [...keys.filter((key) => key === account), ...keys.filter((key) => key !== account)];
}

/** @param {string} key @param {Api} api @param {Catalog} catalog */
export const callerFor = (key, api, catalog) => new Api(catalog, api.signal, key);

/**
 * Calls as an administrator of Lake Formation, since nobody else is shown all grants. Null if there is none.
 * @param {Api} api @param {Catalog} catalog
 */
export async function asAdministrator(api, catalog) {
  const { DataLakeSettings: settings } = await api.call("LakeFormation.GetDataLakeSettings");
  const [first] = administratorsOf(settings, catalog);
  return first ? callerFor(first, api, catalog) : null;
}

/** @param {Api} administrator @param {Json} [resource] Without it, those of the whole catalog. */
export const grantsOn = (administrator, resource) =>
  administrator.all(
    "LakeFormation.ListPermissions",
    { Resource: resource, MaxResults: 1000 },
    "PrincipalResourcePermissions",
  );

/**
 * The account's root first. Keys belong to no catalog, so those of accounts that nothing here names are left out.
 * @param {Api} api @param {Catalog} catalog @param {Json | null} policy @param {Json[]} grants
 */
export async function knownPrincipals(api, { account }, policy, grants) {
  const inPolicy = [policy?.Statement ?? []].flat().flatMap(({ Principal }) => Principal?.AWS ?? []);
  const named = [...inPolicy, ...grants.map(granteeOf)].filter(isOneCaller).map(asKey);
  const accounts = new Set([account, ...named].map(accountOf));
  const keys = (await api.all("Gluepot.ListAccessPolicies", {}, "Policies"))
    .filter((key) => accounts.has(accountOf(key.Principal ?? key.AccessKey)))
    .map((key) => key.AccessKey);
  return [...new Set([account, ...[...named, ...keys].sort()])];
}
