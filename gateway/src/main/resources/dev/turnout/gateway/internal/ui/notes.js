// @ts-check
// What happened in a turn, and the table of receipts that shows it.

import { Link, ReceiptLink, withQuery } from "./address.js";
import { moment, spend } from "./format.js";
import { Model, Table, Tag, Words } from "./parts.js";
import { html } from "./view.js";

/**
 * @typedef {object} Row A receipt in brief.
 * @property {string} id
 * @property {string} time
 * @property {boolean} task
 * @property {string | null} key
 * @property {string | null} session
 * @property {string | null} agent
 * @property {string} route
 * @property {string | null} model
 * @property {string} outcome
 * @property {number | null} cost_usd
 * @property {number} known_cost_usd
 * @property {{ kind: string, text: string }[]} notes
 */

/** @type {Record<string, [word: string, tone: string]>} */
export const NOTES = {
  strike: ["Strike", "warn"],
  escalation: ["Escalated", "warn"],
  fallback: ["Fallback", "warn"],
  judge_failure: ["Judge failed", "bad"],
  refusal: ["Refused", "bad"],
  refused_task: ["Refused", "bad"],
  failure: ["Error", "bad"],
};

/** @param {{ session: string, owner: string | null }} props */
export const SessionLink = ({ session, owner }) =>
  html`<${Link} href=${withQuery("/ui/sessions", { session, key: owner })}>${session}<//>`;

/** @type {Column<Row>[]} */
const COLUMNS = [
  ["Time", (row) => html`<${ReceiptLink} id=${row.id}>${moment(row.time)}<//>`],
  ["Route", (row) => html`${row.task ? "a task, with its turns" : row.route}<small>${row.key}</small>`],
  ["Session", (row) => row.session && html`<${SessionLink} session=${row.session} owner=${row.key} />`],
  ["Model", (row) => html`<${Model} name=${row.model} />`],
  ["Cost#", (row) => spend(row.known_cost_usd, row.cost_usd == null)],
  ["Notes", (row) => row.notes.map(({ kind, text }) =>
    html`<p><${Tag} tone=${NOTES[kind][1]}>${NOTES[kind][0]}<//> <${Words} text=${text} /></p>`)],
];

/** @param {{ label: string, rows: Row[] }} props */
export const ReceiptTable = ({ label, rows }) => html`<${Table} label=${label} columns=${COLUMNS} rows=${rows} />`;
