// Explains or runs an Athena statement.

import { Api, Refusal } from "./api.js";
import { h, nodes } from "./dom.js";
import { mistakeInQuery } from "./mistakes.js";
import { go, urlWith } from "./route.js";
import { confirmation, onlyReads, runSql } from "./run.js";
import { scansOf } from "./scans.js";
import { callout, failure, heading, note } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./route.js").Route} Route */

const STOPPED = "You stopped it. Whatever it had already changed stays changed.";

/** The form, and below it what became of its statement. */
class Editor {
  /** @param {Api} api @param {Route} route */
  constructor(api, route) {
    this.api = api;
    this.route = route;
    const placeholder = "SELECT … FROM database.table WHERE …";
    this.field = h("textarea", { id: "sql", rows: "5", spellcheck: "false", placeholder }, route.query.sql);
    this.database = h("input", { id: "database", placeholder: "default", value: route.query.database });
    this.runButton = h("button", { id: "run", type: "button", class: "button", title: "Ctrl+Enter" }, "Run");
    this.outcome = h("div", { id: "outcome" });
    this.form = h(
      "form",
      { class: "editor" },
      h("label", { for: "sql" }, "Statement"),
      this.field,
      h(
        "div",
        { class: "fields" },
        h("label", {}, "Database", this.database),
        h("button", { id: "explain" }, "Explain"),
        this.runButton,
      ),
    );
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      go(this.url());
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
    this.outcome.replaceChildren(...nodes(content));
    this.outcome.firstElementChild?.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} sql @param {unknown} error */
  refused(sql, error) {
    if (!(error instanceof Refusal)) return failure(error);
    const { message, place } = mistakeInQuery(sql, error.message, this.field);
    return failure(Object.assign(error, { message }), place);
  }

  async explain() {
    const { sql, database } = this.route.query;
    if (!sql) return;
    const explained = this.api.call("Gluepot.ExplainSql", { Query: sql, DatabaseName: database || undefined });
    this.show(await explained.then((reply) => scansOf(reply, this.route)).catch((error) => this.refused(sql, error)));
  }

  askToRun() {
    const [sql, database] = [this.field.value, this.database.value.trim()];
    if (!sql.trim()) return this.field.focus();
    history.replaceState(history.state, "", this.url());
    const run = () => this.run(sql, database);
    const dismiss = () => {
      this.show(null);
      this.field.focus();
    };
    return onlyReads(sql) ? run() : this.show(confirmation(sql, this.route, run, dismiss));
  }

  /** @param {string} sql @param {string} database */
  async run(sql, database) {
    const stopping = new AbortController();
    const api = new Api(this.route, AbortSignal.any([this.api.signal, stopping.signal]));
    const stop = h("button", { class: "button" }, "Stop");
    stop.addEventListener("click", () => stopping.abort());
    this.runButton.disabled = true;
    this.show(h("div", { "aria-busy": "true" }, note("Running… Leaving this view stops it too."), stop));
    const outcome = await runSql(sql, database || undefined, api, this.route).catch((error) =>
      this.refused(sql, error),
    );
    this.show(stopping.signal.aborted ? callout("warning", STOPPED) : outcome);
    this.runButton.disabled = false;
  }
}

/** @param {Api} api @param {Route} route */
export async function queryView(api, route) {
  const editor = new Editor(api, route);
  await editor.explain();
  const help = "Explain says what a query would read, and runs nothing. Run, or Ctrl+Enter, runs the statement.";
  return [heading([], "Query", help), editor.form, editor.outcome];
}
