// Where a resource link leads.

import { Api, onRefusal } from "./api.js";
import { nameOf, urlOf } from "./route.js";
import { link, longCallout, strong } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Catalog} Catalog */

/** @param {Json | undefined} target @param {Catalog} home The link's own, for what the target leaves out. */
export const catalogOf = (target, home) => ({
  account: target?.CatalogId || home.account,
  region: target?.Region?.toLowerCase() || home.region,
});

/** @param {Json | undefined} target A TargetDatabase or TargetTable. @param {Catalog} home */
export function targetLink(target, home) {
  if (!target) return null;
  const catalog = catalogOf(target, home);
  const names = [target.DatabaseName, target.Name].filter(Boolean);
  const place = nameOf(catalog) === nameOf(home) ? "" : ` in ${nameOf(catalog)}`;
  return ["Link to ", link(urlOf(catalog, ["db", ...names]), names.join(".") + place)];
}

/** @type {Record<string, string | undefined>} */
const OBSTACLES = {
  EntityNotFoundException: "The link's target does not exist.",
  AccessDeniedException: "The link's target is not shared with this account, or not allowed to it.",
};

/** @param {string} reason @param {string} detail */
const obstacle = (reason, detail) => longCallout("bad", [strong(reason)], detail);

/** @param {string} reason */
const secondLink = (reason) => obstacle(reason, "A call follows one link at most.");

/** @param {Error} refusal */
const refusedTarget = ({ name, message }) =>
  obstacle(OBSTACLES[name] ?? "The link cannot be followed.", `${name}: ${message}`);

/**
 * Why a table link cannot be followed, or null. GetTable on the link does not say, so this asks for the target.
 * @param {Json} target The link's TargetTable. @param {Json} database The one that the route names.
 * @param {Api} api @param {Catalog} catalog
 */
export async function obstacleTo(target, database, api, catalog) {
  if (database.TargetDatabase) return secondLink("This link is reached through a database link.");
  const { account, region } = catalogOf(target, catalog);
  const there = new Api({ account: catalog.account, region }, api.signal);
  const request = { CatalogId: account, DatabaseName: target.DatabaseName, Name: target.Name };
  return there.call("AWSGlue.GetTable", request).then(({ Table: table }) => {
    const isLink = table.TargetTable || table.DatabaseName.toLowerCase() !== target.DatabaseName.toLowerCase();
    return isLink ? secondLink("The link leads to another link.") : null;
  }, onRefusal(refusedTarget));
}
