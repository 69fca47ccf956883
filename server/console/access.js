// Who may read a table, and why, as `gluepot why` says it.

import { onRefusal } from "./api.js";
import { h } from "./dom.js";
import { pageOf } from "./pages.js";
import { asAdministrator, granteeOf, grantsOn, knownPrincipals, resourcePolicy } from "./principals.js";
import { go, tableOf, urlWith } from "./route.js";
import { badge, callout, code, codeList, failure, grid, link, note, section, strong } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {[import("./widgets.js").Tone, string]} Mark */

const PRINCIPALS_PER_PAGE = 20;
const READS = ["GetTable", "GetPartitions", "SELECT"];
/** @type {Record<string, {name: string, cure: string}>} */
const LAYERS = {
  IAM: { name: "IAM", cure: "Add this to the principal's policy:" },
  RESOURCE_POLICY: { name: "Resource policy", cure: "Add this to the resource policy:" },
  LAKE_FORMATION: { name: "Lake Formation", cure: "Send this to GrantPermissions:" },
};
/** @type {Record<string, Mark>} */
const VERDICTS = {
  ALLOWS: ["good", "allows"],
  DENIES: ["bad", "denies"],
  NOT_NEEDED: ["plain", "not needed"],
  CANNOT_TELL: ["warning", "cannot tell"],
};

/** @param {unknown} value */
const jsonBlock = (value) => h("pre", { class: "card" }, JSON.stringify(value, null, 2));

/** @param {string} principal @param {string} operation @param {Api} api @param {Route} route */
const explain = (principal, operation, api, route) =>
  api.call("Gluepot.ExplainAccess", { ...tableOf(route), Principal: principal, Operation: operation });

/** @param {Json} answer @returns {Mark} */
function markOf({ Allowed, Layers, HiddenColumns }) {
  const isDenied = Layers.some((/** @type {Json} */ layer) => layer.Verdict === "DENIES");
  if (!Allowed) return isDenied ? ["bad", "Denied"] : ["warning", "Cannot tell"];
  if (isDenied) return ["warning", "Only the link"];
  return HiddenColumns?.length ? ["warning", "Some columns"] : ["good", "Allowed"];
}

/** For a question that was refused, and so has no verdict. @param {Error} refusal @returns {Mark} */
const markOfRefusal = ({ name }) => ["warning", name === "EntityNotFoundException" ? "Not found" : "Cannot tell"];

/** @param {string} operation @param {Json} answer */
function reasons(operation, answer) {
  /** @type {Json[]} */
  const layers = answer.Layers;
  const [tone, outcome] = markOf(answer);
  const rows = layers.map(({ Object: object, Layer, Verdict, Reason }) => [
    code(object),
    LAYERS[Layer].name,
    badge(...VERDICTS[Verdict]),
    Reason,
  ]);
  return [
    callout(tone, strong(`${outcome}:`), ` ${operation} for `, code(answer.PrincipalArn), "."),
    grid(["Object", "Layer", "Verdict", "Reason"], rows, "", "stacked"),
    answer.HiddenColumns?.length > 0 && h("p", {}, "Hidden columns: ", codeList(answer.HiddenColumns), "."),
    layers.map(({ Layer, Cure }) => Cure && [h("p", {}, LAYERS[Layer].cure), jsonBlock(JSON.parse(Cure))]),
  ];
}

/** @param {Api} api @param {Route} route */
async function question(api, route) {
  const { principal, operation = "SELECT" } = route.query;
  const typed = { required: "", spellcheck: "false", autocapitalize: "off" };
  const who = h("input", { ...typed, id: "principal", value: principal, placeholder: "An access key or an ARN" });
  const what = h("input", { ...typed, id: "operation", value: operation });
  const form = h(
    "form",
    { class: "fields" },
    h("label", {}, "Principal", who),
    h("label", {}, "Operation", what),
    h("button", { id: "ask" }, "Ask"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    go(urlWith(route, { principal: who.value.trim(), operation: what.value.trim() }));
  });
  if (!principal) return form;
  return [form, await explain(principal, operation, api, route).then((answer) => reasons(operation, answer), failure)];
}

/** @param {string[]} principals @param {Api} api @param {Route} route */
async function readerGrid(principals, api, route) {
  /** @param {string} principal @param {string} operation */
  async function cell(principal, operation) {
    const outcome = await explain(principal, operation, api, route).then(markOf, onRefusal(markOfRefusal));
    return link(urlWith(route, { principal, operation }), badge(...outcome));
  }
  const { items, pager } = await pageOf(principals, PRINCIPALS_PER_PAGE, route);
  const rows = items.map(async (principal) => [
    code(principal),
    ...(await Promise.all(READS.map((operation) => cell(principal, operation)))),
  ]);
  return [grid(["Principal", ...READS], await Promise.all(rows), "", "verdicts"), pager];
}

/** @param {Json} grant */
function grantRow(grant) {
  const { ColumnNames: only, ColumnWildcard: wildcard } = grant.Resource.TableWithColumns ?? {};
  const but = wildcard?.ExcludedColumnNames;
  return [
    code(granteeOf(grant)),
    grant.Permissions?.join(", "),
    only?.length ? codeList(only) : ["All", but?.length > 0 && [" but ", codeList(but)]],
  ];
}

/** @param {Api} administrator @param {Route} route */
async function grantGrid(administrator, route) {
  const { DatabaseName, TableName } = tableOf(route);
  const grants = await grantsOn(administrator, { Table: { DatabaseName, Name: TableName } });
  return [
    grid(["Principal", "Permissions", "Columns"], grants.map(grantRow), "No grant names this table.", "stacked named"),
    note("Grants by LF-tag, or on all tables of a database, are not listed here. The verdicts above count them."),
  ];
}

/** All of the catalog's grants, or a warning. @param {Api | null} administrator */
async function allGrants(administrator) {
  const warning = "Those who hold grants may be missing, since the grants could not be listed.";
  if (!administrator) return { grants: [], gap: null };
  return grantsOn(administrator).then(
    (grants) => ({ grants, gap: null }),
    onRefusal((refusal) => ({ grants: [], gap: callout("warning", `${warning} ${refusal}`) })),
  );
}

/** @type {import("./table.js").Tab} */
export async function accessTab(_table, api, route) {
  const [policy, administrator] = await Promise.all([resourcePolicy(api), asAdministrator(api, route)]);
  const { grants, gap } = await allGrants(administrator);
  const [asked, readers, granted] = await Promise.all([
    question(api, route),
    knownPrincipals(api, route, policy, grants).then((principals) => readerGrid(principals, api, route)),
    administrator
      ? grantGrid(administrator, route).catch(failure)
      : note("Lake Formation has no administrator here, and only an administrator can list the grants."),
  ]);
  return [
    asked,
    section(
      "Who may read it",
      gap,
      readers,
      note(
        "These are the account's root and those whom a policy or a listed grant names. Others may be allowed too, so " +
          "ask about them above. SELECT stands for a query, without Athena's and S3's own actions.",
      ),
    ),
    section("Lake Formation's grants", granted),
    section("The catalog's resource policy", policy ? jsonBlock(policy) : note("The catalog has none.")),
  ];
}
