// Keeps what the user types while the next view loads.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/** The fields whose text has changed since the next view began to load. @type {Set<string>} */
const edited = new Set();

export const dropDrafts = () => edited.clear();

/** Call it before `part` is drawn again, and what it returns afterwards. @param {HTMLElement} part */
export function holdDrafts(part) {
  const fields = /** @type {Field[]} */ ([...part.querySelectorAll("textarea[id], input[id]:not([type])")]);
  const held = fields.map(({ id, value, selectionStart, selectionEnd, scrollTop }) => () => {
    const field = /** @type {Field | null} */ (document.getElementById(id));
    if (!field) return;
    if (edited.has(id)) field.value = value;
    if (field.value !== value) return;
    field.setSelectionRange(selectionStart, selectionEnd);
    field.scrollTop = scrollTop;
  });
  return () => held.forEach((restore) => restore());
}

addEventListener("input", (event) => edited.add(/** @type {Element} */ (event.target).id));
