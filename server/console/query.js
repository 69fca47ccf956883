// Explains or runs an Athena statement.

import { Api, NoAnswer, Refusal } from "./api.js";
import { h, nodes } from "./dom.js";
import { mistakeInQuery } from "./mistakes.js";
import { go, urlWith } from "./route.js";
import { confirmation, runSql, unanswered } from "./run.js";
import { scansOf } from "./scans.js";
import { onlyReads } from "./statements.js";
import { callout, failure, heading, longCallout, note, strong } from "./widgets.js";

/** @typedef {import("./api.js").Json} Json */
/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./route.js").Route} Route */
/** @typedef {import("./run.js").Submission} Submission */

const DEFAULT_DATABASE = "default";
const STOPPED = "You stopped it. Whatever it had already changed stays changed.";

/** The form, and below it what became of its statement. */
class Editor {
  isRunning = false;
  /** The confirmation that was shown last. @type {HTMLElement | undefined} */
  question;

  /** @param {Api} api @param {Route} route */
  constructor(api, route) {
    this.api = api;
    this.route = route;
    const placeholder = "SELECT … FROM database.table WHERE …";
    this.field = h("textarea", { id: "sql", rows: "5", spellcheck: "false", placeholder }, route.query.sql);
    this.database = h("input", { id: "database", placeholder: DEFAULT_DATABASE, value: route.query.database });
    this.explainButton = h("button", { id: "explain" }, "Explain");
    this.runButton = h("button", { id: "run", type: "button", class: "button", title: "Ctrl+Enter" }, "Run");
    this.outcome = h("div", { id: "outcome" });
    this.form = h(
      "form",
      { class: "editor" },
      h("label", { for: "sql" }, "Statement"),
      this.field,
      h("div", { class: "fields" }, h("label", {}, "Database", this.database), this.explainButton, this.runButton),
    );
    this.listen();
  }

  listen() {
    this.form.addEventListener("input", () => this.question?.remove()); // It is about what the fields held before.
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.isRunning) go(this.url());
    });
    this.form.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
      event.preventDefault();
      if (!event.repeat) this.runButton.click();
    });
    this.runButton.addEventListener("click", () => this.askToRun());
  }

  url() {
    return urlWith(this.route, { sql: this.field.value, database: this.database.value.trim() });
  }

  /** @param {Child} content */
  show(content) {
    if (this.outcome.contains(document.activeElement)) this.runButton.focus({ preventScroll: true });
    this.outcome.replaceChildren(...nodes(content));
    this.outcome.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} sql @param {unknown} error */
  refused(sql, error) {
    if (!(error instanceof Refusal)) return failure(error);
    const { message, place } = mistakeInQuery(sql, error.message, this.field);
    return failure(Object.assign(error, { message }), place);
  }

  /** @param {string} sql @param {Json} statement An ExplainedStatement that has an Error. */
  unexplained(sql, { Place: start, Error: error, Hint: hint }) {
    const placed = /^line \d/.test(error) ? error : `SQL:${start}: ${error}`;
    const { message, place } = mistakeInQuery(sql, placed, this.field);
    return longCallout("bad", [strong("It cannot be explained."), " ", message], ...nodes(place), hint);
  }

  /** @param {string} sql @param {Json[]} statements As ExplainScript gives them. */
  explanations(sql, statements) {
    if (statements.length === 0) return note("There is no statement to explain.");
    const faulty = statements.find((statement) => statement.Error);
    if (faulty) return this.unexplained(sql, faulty);
    return statements.map(({ Place: start, PassedOver: reason, Explanation: explanation }) => [
      statements.length > 1 && h("h2", {}, `The statement at line ${start}`),
      reason ? callout("plain", reason) : scansOf(explanation, this.route),
    ]);
  }

  async explain() {
    const { sql, database } = this.route.query;
    if (!sql) return;
    const request = { Script: { Text: sql }, DatabaseName: database || undefined };
    const explained = this.api.call("Gluepot.ExplainScript", request).then(
      (reply) => this.explanations(sql, reply.Statements),
      (error) => this.refused(sql, error),
    );
    this.show(await explained);
  }

  askToRun() {
    if (this.isRunning) return;
    const submission = { sql: this.field.value, database: this.database.value.trim() || DEFAULT_DATABASE };
    if (!submission.sql.trim()) return this.field.focus();
    history.replaceState(history.state, "", this.url());
    const run = () => this.run(submission);
    if (onlyReads(submission.sql)) return run();
    const dismiss = () => {
      this.show(null);
      this.field.focus();
    };
    this.question = confirmation(submission, this.route, run, dismiss);
    this.show(this.question);
  }

  /** A button that is truly disabled would lose the focus. @param {boolean} isRunning */
  setRunning(isRunning) {
    this.isRunning = isRunning;
    for (const button of [this.explainButton, this.runButton]) button.ariaDisabled = String(isRunning);
  }

  /** @param {Submission} submission */
  async run(submission) {
    const stopping = new AbortController();
    const api = new Api(this.route, AbortSignal.any([this.api.signal, stopping.signal]));
    const stop = h("button", { class: "button" }, "Stop");
    stop.addEventListener("click", () => stopping.abort());
    this.setRunning(true);
    this.show(h("div", { "aria-busy": "true" }, note("Running… Leaving this view stops it too."), stop));
    const outcome = await runSql(submission, api, this.route).catch((error) =>
      error instanceof NoAnswer ? unanswered(submission.sql) : this.refused(submission.sql, error),
    );
    this.show(stopping.signal.aborted ? callout("warning", STOPPED) : outcome);
    this.setRunning(false);
  }
}

/** @param {Api} api @param {Route} route */
export async function queryView(api, route) {
  const editor = new Editor(api, route);
  await editor.explain();
  const help = "Explain says what a query would read, and runs nothing. Run, or Ctrl+Enter, runs the statement.";
  return [heading([], "Query", help), editor.form, editor.outcome];
}
