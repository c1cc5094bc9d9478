// @ts-check
// The editor of `delegation.ladder`.

import { html } from "../view.js";
import { Choice } from "./fields.js";

/** @typedef {{ ladder: string[] | null }} Section */

/** @param {{ names: string[], value: Section, edit: (value: Section) => void }} props `names` may be rungs. */
export function Ladder({ names, value, edit }) {
  const rungs = [value.ladder ?? []].flat();
  function rung(/** @type {string | undefined} */ name, /** @type {number} */ at) {
    const set = (/** @type {{ rung: string | null }} */ { rung: next }) => {
      const ladder = next ? rungs.toSpliced(at, 1, next) : rungs.toSpliced(at, 1);
      edit({ ladder: ladder.length > 0 ? ladder : null });
    };
    return html`
      <${Choice} of=${{ rung: name }} edit=${set} name="rung" label="Rung ${at + 1}" none="none"
          choices=${names.filter((each) => each === name || !rungs.includes(each))} />`;
  }
  return names.length + rungs.length === 0
    ? html`<p class="quiet">A ladder is made of the saved mode's options or profiles, and it has none.</p>`
    : html`<div class="fields">${[...rungs, ...(rungs.length < names.length ? [undefined] : [])].map(rung)}</div>`;
}
