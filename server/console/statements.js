// What the console can tell of a statement from its text alone.

const QUOTED_OR_COMMENT = /'[^']*'|"[^"]*"|`[^`]*`|--[^\r\n]*|\/\*[^]*?(?:\*\/|$)/g;
const WHOLE_COMMENT = /^--|^\/\*[^]*\*\/$/;
const READING_WORD = /^[\s(]*(SELECT|WITH|VALUES|TABLE|SHOW|DESCRIBE|DESC|EXPLAIN)\b/i;

/** Text of the same length, with blanks for comments and underscores for what is quoted or unclosed. @param {string} sql */
const skeletonOf = (sql) =>
  sql.replace(QUOTED_OR_COMMENT, (part) => (WHOLE_COMMENT.test(part) ? " " : "_").repeat(part.length));

/** @param {string} sql */
export const hasPlaceholders = (sql) => skeletonOf(sql).includes("?");

/** True only for what is surely one statement that changes nothing. @param {string} sql */
export function onlyReads(sql) {
  const word = READING_WORD.exec(skeletonOf(sql))?.[1].toUpperCase();
  // A backslash escapes a quote in some statements only, so it leaves open which semicolons are quoted.
  const parts = (sql.includes("\\") ? sql : skeletonOf(sql)).split(";");
  if (!word || parts.filter((part) => /[^ \t\r\n]/.test(part)).length > 1) return false;
  return word !== "EXPLAIN" || !/ANALYZE/i.test(sql); // EXPLAIN ANALYZE runs its statement.
}

/** Which statement of the script begins at `offset`, if one does. @param {string} script @param {number} offset */
export function statementAt(script, offset) {
  const before = skeletonOf(script).slice(0, offset).trim();
  if (!before) return "first";
  return before.endsWith(";") ? "later" : null;
}

/** Splits at the commas that no bracket encloses. @param {string} list */
function itemsOf(list) {
  const items = [];
  let [depth, start] = [0, 0];
  for (const { 0: sign, index } of skeletonOf(list).matchAll(/[,()[\]]/g)) {
    if (sign !== ",") depth += "([".includes(sign) ? 1 : -1;
    if (sign !== "," || depth > 0) continue;
    items.push(list.slice(start, index));
    start = index + 1;
  }
  return [...items, list.slice(start)].map((item) => item.trim());
}

/** The prepared statement that an EXECUTE names, and the values after its USING. @param {string} sql */
export function readExecute(sql) {
  const found = /^\s*EXECUTE\s+(\S+)(\s+USING)?/di.exec(skeletonOf(sql));
  if (!found?.indices) return null;
  const name = sql.slice(...found.indices[1]).replaceAll('"', "");
  return { name, values: found[2] ? itemsOf(sql.slice(found[0].length)) : [] };
}
