// Marks the place that an error names in a filter or a query.

import { h } from "./dom.js";
import { statementAt } from "./statements.js";

/** @param {string} text @param {number} characters As the server counts them, in code points. */
const offsetAfter = (text, characters) => [...text].slice(0, characters).join("").length;

/** @param {string} text @param {number} offset */
const wordAt = (text, offset) => /^\S*/.exec(text.slice(offset))?.[0] ?? "";

/** @param {string} text @param {number} offset */
function marked(text, offset) {
  const word = wordAt(text, offset);
  return h("pre", {}, text.slice(0, offset), h("mark", {}, word || " "), text.slice(offset + word.length));
}

/** @param {string} filter @param {string} hint */
export function mistakeInFilter(filter, hint) {
  const position = /^At character (\d+)/.exec(hint);
  return position && marked(filter, offsetAfter(filter, Number(position[1]) - 1));
}

/** A message may give a statement's place in its script, a place in that statement, or both. @param {string} message */
function placeIn(message) {
  const found = /^(?:SQL:(\d+):(\d+): )?([A-Z_]+: )?(?:line (\d+):(\d+): )?/.exec(message);
  if (!found?.[1] && !found?.[4]) return null;
  const [firstLine, firstColumn, line, column] = [1, 2, 4, 5].map((group) => Number(found[group] ?? 1));
  return {
    line: firstLine + line - 1,
    column: line === 1 ? firstColumn + column - 1 : column,
    isInStatement: Boolean(found[4]),
    name: found[3] ?? "",
    rest: message.slice(found[0].length),
  };
}

/** @param {string} text @param {HTMLTextAreaElement} field @param {number} start @param {number} length */
function selector(text, field, start, length) {
  const button = h("button", { class: "button" }, text);
  button.addEventListener("click", () => {
    field.setSelectionRange(start, start); // The focus scrolls to a caret, but not to a selection.
    field.focus();
    field.setSelectionRange(start, start + length);
  });
  return button;
}

/**
 * The message with its place counted in `sql`, the line at fault, and a button that selects the place. Nothing is
 * marked for a statement that failed as a whole.
 * @param {string} sql @param {string} message @param {HTMLTextAreaElement} field
 */
export function mistakeInQuery(sql, message, field) {
  const place = placeIn(message);
  const lines = sql.split(/\r\n?|\n/);
  if (!place || place.line > lines.length) return { message };
  const line = lines[place.line - 1];
  const offset = offsetAfter(line, place.column - 1);
  const start = lines.slice(0, place.line - 1).reduce((sum, earlier) => sum + earlier.length + 1, offset);
  const whole = !place.isInStatement && statementAt(lines.join("\n"), start);
  if (whole === "first") return { message: place.name + place.rest };
  const button = selector(`Go to line ${place.line}`, field, start, whole ? 0 : wordAt(line, offset).length);
  const where = `${whole ? "the statement at " : ""}line ${place.line}:${place.column}`;
  return { message: `${place.name}${where}: ${place.rest}`, place: [!whole && marked(line, offset), button] };
}
