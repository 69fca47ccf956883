// The catalog's connections, without their secrets.

import { onRefusal } from "./api.js";
import { pageOf } from "./pages.js";
import { urlOf } from "./route.js";
import { ADDRESSES, harmlessPart } from "./secrets.js";
import { code, facts, grid, heading, link, note, parameterSection, time } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./route.js").Route} Route */

const PAGE_SIZE = 100;

/** @param {Record<string, string>} properties */
function addressIn(properties) {
  const name = ADDRESSES.find((each) => properties[each]);
  return name && harmlessPart(name, properties[name]);
}

/** @param {string} title @param {Record<string, string> | undefined} properties */
const propertySection = (title, properties) =>
  parameterSection(title, properties, (value, name) => harmlessPart(name, value));

/** HidePassword drops a password's name too, so it is only the second choice. @param {Api} api @param {string} name */
function readConnection(api, name) {
  const withoutPasswords = async () => {
    const reply = await api.call("AWSGlue.GetConnection", { Name: name, HidePassword: true });
    return { Connection: reply.Connection, lacksPasswords: true };
  };
  return api
    .call("AWSGlue.GetConnection", { Name: name })
    .catch(onRefusal(withoutPasswords, "GlueEncryptionException"));
}

/** @param {Api} api @param {Route} route */
async function connectionView(api, route) {
  const { Connection: connection, lacksPasswords } = await readConnection(api, route.path[1]);
  const { PhysicalConnectionRequirements: network = {}, AuthenticationConfiguration: login = {} } = connection;
  return [
    heading([[urlOf(route, ["connections"]), "Connections"]], connection.Name, connection.Description),
    facts([
      ["Type", connection.ConnectionType],
      ["Subnet", code(network.SubnetId)],
      ["Security groups", code(network.SecurityGroupIdList?.join(", "))],
      ["Availability zone", network.AvailabilityZone],
      ["Authentication", login.AuthenticationType],
      ["Secret's ARN", login.SecretArn && harmlessPart("SECRET_ID", login.SecretArn)],
      ["Match criteria", connection.MatchCriteria?.join(", ")],
      ["Updated", time(connection.LastUpdatedTime)],
    ]),
    propertySection("Properties", connection.ConnectionProperties),
    propertySection("Spark properties", connection.SparkProperties),
    propertySection("Athena properties", connection.AthenaProperties),
    propertySection("Python properties", connection.PythonProperties),
    note("A value is hidden unless it is known to be harmless."),
    lacksPasswords && note("It also has a password, which is not listed because the catalog encrypts passwords."),
  ];
}

/** @param {Api} api @param {Route} route */
export async function connectionsView(api, route) {
  if (route.path[1]) return connectionView(api, route);
  const listing = api.list("AWSGlue.GetConnections", { HidePassword: true }, "ConnectionList");
  const { items, pager } = await pageOf(listing, PAGE_SIZE, route);
  const rows = items.map((connection) => [
    link(urlOf(route, ["connections", connection.Name]), connection.Name),
    connection.ConnectionType,
    addressIn(connection.ConnectionProperties),
    connection.Description,
    time(connection.LastUpdatedTime),
  ]);
  const header = ["Name", "Type", "Address", "Description", "Updated"];
  return [heading([], "Connections"), grid(header, rows, "This catalog has no connections.", "stacked"), pager];
}
