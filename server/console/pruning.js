// A table's partitions along its leading key, with those that a filter selects.

import { onRefusal } from "./api.js";
import { h } from "./dom.js";
import { BLANKS, inKeyOrder, labelOf } from "./keys.js";
import { tableOf } from "./route.js";
import { code, count, counted, later, note } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {import("./keys.js").Value} Value */
/** @typedef {{value: Value, isSelected: boolean, bytes: number, selectedBytes: number}} Slice A partition, by its leading value. */

const MOST_BARS = 100;
const MOST_PARTITIONS_UNASKED = 5000;
const MOST_PARTITIONS = 200_000;
const MOST_FILES = 50_000;

/** @param {Slice[]} slices */
const bytesOf = (slices) => slices.reduce((sum, slice) => sum + slice.bytes, 0);

/** @param {Slice[]} slices */
const selectedBytesOf = (slices) => slices.reduce((sum, slice) => sum + slice.selectedBytes, 0);

/** @param {Slice[]} slices */
const selectedOf = (slices) => slices.filter((slice) => slice.isSelected);

/**
 * Each blank has a bar of its own. Each other bar has the partitions of the same number of neighbouring values.
 * @param {Slice[]} slices @param {string | undefined} type
 */
function barsOf(slices, type) {
  const all = new Set(slices.map((slice) => slice.value));
  const blanks = [...BLANKS.keys()].filter((blank) => all.has(blank));
  const values = inKeyOrder([...all].filter((value) => !BLANKS.has(value)).map(String), type);
  const width = Math.max(1, Math.ceil(values.length / MOST_BARS));
  const runs = Array.from({ length: Math.ceil(values.length / width) }, (_, i) =>
    values.slice(i * width, (i + 1) * width),
  );
  /** @type {{values: Value[], slices: Slice[]}[]} */
  const bars = [...blanks.map((blank) => [blank]), ...runs].map((run) => ({ values: run, slices: [] }));
  const barOf = new Map(bars.flatMap((bar) => bar.values.map((value) => [value, bar])));
  for (const slice of slices) barOf.get(slice.value)?.slices.push(slice);
  return { bars, first: [...blanks, ...values.slice(0, 1)].map(labelOf).join(", "), last: values.at(-1), width };
}

/** @param {Slice[]} slices @param {boolean} hasBytes */
function share(slices, hasBytes) {
  const bytes = hasBytes ? `, ${count(selectedBytesOf(slices))} of ${counted(bytesOf(slices), "byte")}` : "";
  return `${count(selectedOf(slices).length)} of ${counted(slices.length, "partition")}${bytes}`;
}

/** @param {Json} key Its Name, and the Type that orders its values. @param {Slice[]} slices @param {string} [whyNoBytes] */
function strip(key, slices, whyNoBytes) {
  if (slices.length === 0) return null;
  const hasBytes = !whyNoBytes && bytesOf(slices) > 0;
  /** @param {Slice[]} some */
  const sizeOf = (some) => (hasBytes ? bytesOf(some) : some.length);
  const { bars, first, last, width } = barsOf(slices, key.Type);
  const tallest = Math.max(...bars.map((bar) => sizeOf(bar.slices)));
  /** @param {string} kind @param {number} size */
  const block = (kind, size) => {
    const element = h("div", { class: kind });
    element.style.height = `max(2px, ${(100 * size) / tallest}%)`;
    return element;
  };
  const columns = bars.map(({ values, slices: all }) => {
    const labels = values.map(labelOf);
    const name = labels.length > 1 ? `${labels[0]} to ${labels.at(-1)}` : labels[0];
    const selected = selectedOf(all);
    return h(
      "div",
      { title: `${name}: ${share(all, hasBytes)}`, class: BLANKS.has(values[0]) && "apart" },
      block("total", sizeOf(all)),
      selected.length > 0 && block("matched", hasBytes ? selectedBytesOf(all) : selected.length),
    );
  });
  const summary = `Selected: ${share(slices, hasBytes)}.`;
  return h(
    "figure",
    { class: "card padded pruning" },
    h("div", { class: "strip", role: "img", "aria-label": summary }, columns),
    h("div", { class: "axis note" }, h("span", {}, first), code(key.Name), h("span", {}, last)),
    h(
      "figcaption",
      { class: "note" },
      `${summary} A bar is ${width > 1 ? `up to ${counted(width, "value")}` : "one value"}, and its selected part is green. `,
      hasBytes ? "Its height is its bytes." : `Its height is its partitions. ${whyNoBytes ?? "They hold no data."}`,
    ),
  );
}

/**
 * The partitions by their identity. A partition that is written between the two listings is left out.
 * @param {AsyncIterable<Json>} all @param {AsyncIterable<Json> | null} selected Null without a filter.
 * @param {number} leading The place of the key that they are drawn along.
 */
async function slicesOf(all, selected, leading) {
  /** @type {Map<string, Slice>} */
  const slices = new Map();
  for await (const partition of all) {
    const bytes = partition.Data?.Bytes ?? 0;
    const value = partition.Values[leading];
    slices.set(identityOf(partition), { value, isSelected: !selected, bytes, selectedBytes: selected ? 0 : bytes });
  }
  for await (const partition of selected ?? []) {
    const slice = slices.get(identityOf(partition));
    // A filter on an Iceberg or Delta table may leave only some of a partition's files.
    if (slice) Object.assign(slice, { isSelected: true, selectedBytes: partition.Data?.Bytes ?? 0 });
  }
  return slices;
}

/** @param {Json} partition Or one of its files. */
const identityOf = ({ SpecId, Values }) => JSON.stringify([SpecId, Values]);

/** Says why, if the files are too many. @param {Map<string, Slice>} slices @param {AsyncIterable<Json>} files */
async function addBytes(slices, files) {
  let seen = 0;
  for await (const file of files) {
    if (++seen > MOST_FILES) return `The table has over ${count(MOST_FILES)} files, which are not added up.`;
    const slice = slices.get(identityOf(file));
    if (slice) slice.bytes += file.Size;
    if (slice?.isSelected) slice.selectedBytes += file.Size;
  }
  return undefined;
}

/** Drawing lists the whole table, so a large one waits to be asked. @param {number} total @param {() => Promise<import("./dom.js").Child>} draw */
function whenAffordable(total, draw) {
  if (total <= MOST_PARTITIONS_UNASKED) return draw();
  if (total > MOST_PARTITIONS) return note(`Over ${count(MOST_PARTITIONS)} partitions are too many to draw.`);
  const button = h("button", { class: "button" }, `Draw all ${count(total)} partitions`);
  const offer = h("p", {}, button);
  button.addEventListener("click", () => offer.replaceWith(later("Drawing…", draw())));
  return offer;
}

/**
 * For registered or projected partitions.
 * @param {Json} key @param {Json} plan From ExplainPartitions. @param {(expression: string) => AsyncIterable<Json>} list
 * @param {Api} api @param {Route} route
 */
export function pruningPicture(key, plan, list, api, route) {
  if (!("Total" in plan)) return null;
  return whenAffordable(plan.Total, async () => {
    const slices = await slicesOf(list(""), route.query.where ? list(route.query.where) : null, 0);
    const request = { ...tableOf(route), Registered: plan.Access !== "PROJECTION" };
    const whyNoBytes = await addBytes(slices, api.list("Gluepot.ListDataFiles", request, "Files")).catch(
      onRefusal((refusal) => `The bytes are not known: ${refusal.message}`),
    );
    return strip(key, [...slices.values()], whyNoBytes);
  });
}

/**
 * For an Iceberg or Delta table, whose listings have the bytes.
 * @param {Json} key @param {{keys: string[], matched: number}} listing That of the whole table.
 * @param {AsyncIterable<Json>} all @param {AsyncIterable<Json> | null} selected
 */
export async function filePruningPicture(key, { keys, matched }, all, selected) {
  const leading = keys.findIndex((name) => name.toLowerCase() === key.Name?.toLowerCase());
  if (leading < 0) return null;
  return whenAffordable(matched, async () => strip(key, [...(await slicesOf(all, selected, leading)).values()]));
}
