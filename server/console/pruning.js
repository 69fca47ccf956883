// A table's partitions along its leading key, with those that a filter selects.

import { Refusal } from "./api.js";
import { h } from "./dom.js";
import { stagesPicture } from "./plan.js";
import { tableOf } from "./route.js";
import { code, count, counted, later, note } from "./widgets.js";

/** @typedef {import("./api.js").Api} Api */
/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {{value: string, isSelected: boolean, bytes: number}} Slice A partition, by its leading value. */

const MOST_BARS = 100;
const MOST_PARTITIONS_UNASKED = 5000;
const MOST_PARTITIONS = 200_000;
const MOST_FILES = 50_000;
export const NULL_MARKER = "__HIVE_DEFAULT_PARTITION__";
/** The values that come before all others, and what they are called. */
const BLANKS = new Map([
  [NULL_MARKER, "NULL"],
  ["", "(empty)"],
]);

/** @param {string} value */
const labelOf = (value) => BLANKS.get(value) ?? value;

/** @param {Slice[]} slices */
const bytesOf = (slices) => slices.reduce((sum, slice) => sum + slice.bytes, 0);

/** @param {Slice[]} slices */
const selectedOf = (slices) => slices.filter((slice) => slice.isSelected);

/** @param {Slice[]} slices */
function valuesInOrder(slices) {
  const all = new Set(slices.map((slice) => slice.value));
  const values = [...all].filter((value) => !BLANKS.has(value)).sort();
  if (values.every((value) => /^-?\d+(\.\d+)?$/.test(value))) values.sort((a, b) => Number(a) - Number(b));
  return [...BLANKS.keys()].filter((blank) => all.has(blank)).concat(values);
}

/** Each bar has the partitions of the same number of neighbouring values. @param {Slice[]} slices */
function barsOf(slices) {
  const values = valuesInOrder(slices);
  const width = Math.ceil(values.length / MOST_BARS);
  const bars = Array.from({ length: Math.ceil(values.length / width) }, (_, i) => ({
    values: values.slice(i * width, (i + 1) * width),
    slices: /** @type {Slice[]} */ ([]),
  }));
  const barOf = new Map(bars.flatMap((bar) => bar.values.map((value) => [value, bar])));
  for (const slice of slices) barOf.get(slice.value)?.slices.push(slice);
  return { bars, first: labelOf(values[0]), last: labelOf(values[values.length - 1]), width };
}

/** @param {Slice[]} slices @param {boolean} hasBytes */
function share(slices, hasBytes) {
  const selected = selectedOf(slices);
  const bytes = hasBytes ? `, ${count(bytesOf(selected))} of ${counted(bytesOf(slices), "byte")}` : "";
  return `${count(selected.length)} of ${counted(slices.length, "partition")}${bytes}`;
}

/** @param {string} key @param {Slice[]} slices @param {string} [whyNoBytes] */
function strip(key, slices, whyNoBytes) {
  if (slices.length === 0) return null;
  const hasBytes = !whyNoBytes && bytesOf(slices) > 0;
  const sizeOf = hasBytes ? bytesOf : (/** @type {Slice[]} */ some) => some.length;
  const { bars, first, last, width } = barsOf(slices);
  const tallest = Math.max(...bars.map((bar) => sizeOf(bar.slices)));
  /** @param {string} kind @param {Slice[]} some */
  const block = (kind, some) => {
    const element = h("div", { class: kind });
    element.style.height = `max(2px, ${(100 * sizeOf(some)) / tallest}%)`;
    return some.length > 0 && element;
  };
  const columns = bars.map(({ values, slices: all }) => {
    const labels = values.map(labelOf);
    const name = labels.length > 1 ? `${labels[0]} to ${labels.at(-1)}` : labels[0];
    return h(
      "div",
      { title: `${name}: ${share(all, hasBytes)}` },
      block("total", all),
      block("matched", selectedOf(all)),
    );
  });
  const summary = `Selected: ${share(slices, hasBytes)}.`;
  return h(
    "figure",
    { class: "card padded pruning" },
    h("div", { class: "strip", role: "img", "aria-label": summary }, columns),
    h("div", { class: "axis note" }, h("span", {}, first), code(key), h("span", {}, last)),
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
 * @param {(expression: string) => AsyncIterable<Json>} list @param {string} filter
 * @param {number} leading The place of the key that they are drawn along.
 */
async function slicesOf(list, filter, leading = 0) {
  /** @type {Map<string, Slice>} */
  const slices = new Map();
  for await (const partition of list("")) {
    const bytes = partition.Data?.Bytes ?? 0;
    slices.set(identityOf(partition), { value: partition.Values[leading], isSelected: !filter, bytes });
  }
  for await (const partition of filter ? list(filter) : []) {
    const slice = slices.get(identityOf(partition));
    if (slice) slice.isSelected = true;
  }
  return slices;
}

/** @param {Json} partition Or one of its files. */
const identityOf = ({ SpecId, Values }) => JSON.stringify([SpecId, Values]);

/** Says why, if the bytes cannot be known. @param {Map<string, Slice>} slices @param {AsyncIterable<Json>} files */
async function addBytes(slices, files) {
  let seen = 0;
  try {
    for await (const file of files) {
      if (++seen > MOST_FILES) return `The table has over ${count(MOST_FILES)} files, which are not added up.`;
      const slice = slices.get(identityOf(file));
      if (slice) slice.bytes += file.Size;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return `The bytes are not known: ${error.message}`;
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
 * @param {string} key @param {Json} plan From ExplainPartitions. @param {(expression: string) => AsyncIterable<Json>} list
 * @param {Api} api @param {Route} route
 */
export function pruningPicture(key, plan, list, api, route) {
  if (!("Total" in plan)) return null;
  return whenAffordable(plan.Total, async () => {
    const slices = await slicesOf(list, route.query.where ?? "");
    const request = { ...tableOf(route), Registered: plan.Access !== "PROJECTION" };
    const whyNoBytes = await addBytes(slices, api.list("Gluepot.ListDataFiles", request, "Files"));
    return strip(key, [...slices.values()], whyNoBytes);
  });
}

/** @param {string} name */
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/**
 * For an Iceberg or Delta table, with the stages that leave out its files.
 * @param {number} leading As for `slicesOf`. @param {Api} api @param {Route} route
 */
export async function filePruningPicture(leading, api, route) {
  const [target, table, filter] = ["Gluepot.ListFilePartitions", tableOf(route), route.query.where?.trim() ?? ""];
  const query = `SELECT count(*) FROM ${quoted(table.DatabaseName)}.${quoted(table.TableName)} WHERE ${filter}`;
  const [{ Keys: keys, Matched: total }, explanation] = await Promise.all([
    api.call(target, { ...table, MaxResults: 1 }),
    filter ? api.call("Gluepot.ExplainSql", { Query: query }) : null,
  ]);
  /** @param {string} expression */
  const list = (expression) => api.list(target, { ...table, Expression: expression, MaxResults: 20_000 }, "Partitions");
  const draw = async () => strip(keys[leading], [...(await slicesOf(list, filter, leading)).values()]);
  const filePlan = explanation?.Scans[0].FilePlan;
  return [
    filePlan && h("div", { class: "card padded" }, stagesPicture(filePlan)),
    keys.length > 0 && (await whenAffordable(total, draw)),
  ];
}
