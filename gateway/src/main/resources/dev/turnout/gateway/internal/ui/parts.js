// What several pages are built from.

import { go, here, parameter } from "./address.js";
import { useAnswer } from "./api.js";
import { colourOf } from "./format.js";
import { html, useId, useLayoutEffect, useRef } from "./view.js";

const PERIODS = [
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
  ["all", "All time"],
];

/** A message of Turnout's, in which `this` is something to type. */
export const Words = ({ text }) => text.split(/`([^`]+)`/).map((part, i) => (i % 2 ? html`<code>${part}</code>` : part));

/** The gateway's errors begin in lower case, as a terminal would show them. */
const sentence = (text) => text.replace(/^[a-z]+(?=[ ,])/, (word) => word[0].toUpperCase() + word.slice(1));

export const Problem = ({ error, children }) =>
  error && html`<div class="alert bad" role="alert"><p><${Words} text=${sentence(error.message)} /></p>${children}</div>`;

/** What came of an action from useAction. */
export const Outcome = ({ of }) =>
  html`<${Problem} error=${of.error} /><p class="done" role="status">${of.done}</p>`;

/** Shows an answer from useAnswer with the function that is its child. */
export const Answered = ({ answer, children }) => html`
  <${Problem} error=${answer.error} />
  ${answer.data
    ? html`<div class="stack" aria-busy=${answer.stale}>${children(answer.data)}</div>`
    : !answer.error && html`<p class="loading" aria-busy="true">Loading…</p>`}`;

export const Heading = ({ title, about, children }) => html`
  <header class="heading">
    <div><h1 tabindex="-1">${title}</h1><p>${about}</p></div>
    <div class="filters">${children}</div>
  </header>`;

export const Card = ({ id, title, about, aside, children }) => html`
  <section class="card" id=${id} aria-label=${title}>
    <header><div><h2>${title}</h2>${about && html`<p>${about}</p>`}</div>${aside}</header>
    ${children}
  </section>`;

export const Empty = ({ title, children }) => html`
  <section class="card empty">
    <svg viewBox="0 0 120 40" aria-hidden="true"><path d="M4 32h112M30 32c28 0 26-24 54-24h32" /></svg>
    <h2>${title}</h2>
    <p>${children}</p>
  </section>`;

export const Model = ({ name }) => html`<span class="model ${colourOf(name)}">${name ?? "no model"}</span>`;

export const Tag = ({ tone = "", children }) => html`<span class="tag ${tone}">${children}</span>`;

/** A column is a heading and a function from a row to its cell. One whose heading ends in "#" holds figures. */
export function Table({ label, columns, rows }) {
  const kind = (heading) => (heading.endsWith("#") ? "figures" : null);
  return html`
    <div class="scroll" role="group" aria-label=${label}>
      <table>
        <thead>
          <tr>${columns.map(([heading]) => html`<th scope="col" class=${kind(heading)}>${heading.replace("#", "")}</th>`)}</tr>
        </thead>
        <tbody>
          ${rows.map((row) => html`<tr>${columns.map(([heading, cell]) => html`<td class=${kind(heading)}>${cell(row)}</td>`)}</tr>`)}
        </tbody>
      </table>
    </div>`;
}

/** A modal dialog that is open while it is drawn, and gives the focus back afterwards. */
export function Dialog({ title, kind, onClose, children }) {
  const dialog = useRef();
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element.showModal();
    return () => element.close();
  }, []);
  const cancel = (event) => {
    event.preventDefault();
    onClose();
  };
  return html`
    <dialog ref=${dialog} class=${kind} aria-labelledby=${id} onCancel=${cancel}
        onMouseDown=${(event) => event.target === dialog.current && onClose()}>
      <div class="stack">
        <header><h2 id=${id}>${title}</h2><button type="button" onClick=${onClose}>Close</button></header>
        ${children}
      </div>
    </dialog>`;
}

/** A list of pairs of value and label that sets a parameter of the address. */
export const Picker = ({ name, label, value, options }) => html`
  <label class="field">
    <span>${label}</span>
    <select name=${name} value=${value} onChange=${(event) => go(here({ [name]: event.target.value, before: "" }))}>
      ${options.map(([option, words]) => html`<option key=${option} value=${option}>${words}</option>`)}
    </select>
  </label>`;

export const scope = () => ({ period: parameter("period") || "30d", route: parameter("route"), key: parameter("key") });

export const PeriodFilter = () =>
  html`<${Picker} name="period" label="Period" value=${scope().period} options=${PERIODS} />`;

export function TrafficFilters() {
  const { data } = useAnswer("/api/ui/filters", 30);
  const picker = (name, label, known = []) => {
    const names = [...new Set([...known, parameter(name)])].filter(Boolean);
    const options = [["", `All ${name}s`], ...names.map((each) => [each, each])];
    return html`<${Picker} name=${name} label=${label} value=${parameter(name)} options=${options} />`;
  };
  return html`${picker("route", "Route", data?.routes)}${picker("key", "Key", data?.keys)}`;
}
