// A schema version's definition, and why the version failed.

import { callout, note } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
const DEEPEST_INDENT = 40;

/** Indents JSON, and keeps each number and name as it is written. Other text stays as it is. @param {string} text */
export function indented(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  /** @param {number} step */
  const newLine = (step) => `\n${"  ".repeat(Math.min((depth += step), DEEPEST_INDENT))}`;
  const pieces = (text.match(JSON_TOKEN) ?? []).map((token) => {
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    return token === ":" ? ": " : token;
  });
  return pieces.join("");
}

/** @param {Api} api @param {string} id Of a version that failed. */
export async function whyItFailed(api, id) {
  const { Incompatibility: reason } = await api.call("Gluepot.ExplainSchemaVersion", { SchemaVersionId: id });
  return reason ? callout("bad", reason) : note("No reason is stored with this version.");
}
