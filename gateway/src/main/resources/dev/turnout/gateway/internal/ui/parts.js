// What several pages are built from.

import { here, Link, parameter } from "./address.js";
import { colourOf } from "./format.js";
import { html, useId, useLayoutEffect, useRef } from "./view.js";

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

/**
 * A column is a heading and a function from a row to its cell. One whose heading ends in "#" holds figures. With
 * `total`, the last row is the sum of the others.
 */
export function Table({ label, columns, rows, total }) {
  const kind = (heading) => (heading.endsWith("#") ? "figures" : null);
  return html`
    <div class="scroll" role="group" aria-label=${label}>
      <table class=${total && "totalled"}>
        <thead>
          <tr>${columns.map(([heading]) => html`<th scope="col" class=${kind(heading)}>${heading.replace("#", "")}</th>`)}</tr>
        </thead>
        <tbody>
          ${rows.map((row) => html`<tr key=${row.id ?? row.name}>${columns.map(([heading, cell]) => html`<td class=${kind(heading)}>${cell(row)}</td>`)}</tr>`)}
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

/** `next` holds the parameters of the next page, if there is one. */
export const Paging = ({ noun, next }) => html`
  <nav class="paging" aria-label="Paging">
    ${(parameter("before") || parameter("page")) && html`<${Link} class="button" href=${here({ before: "", page: "" })}>First page<//>`}
    ${next && html`<${Link} class="button" href=${here(next)}>More ${noun}<//>`}
  </nav>`;
