// @ts-check
// A checked task's way up the ladder, and what it left.

import { withQuery } from "../address.js";
import { useAnswer } from "../api.js";
import { dollars } from "../format.js";
import { Answered, Dialog, Model, Table, Tag } from "../parts.js";
import { html } from "../view.js";

/**
 * @typedef {{ label: string | null, model: string | null, cost_usd: number | null, passed: boolean | null }} Attempt
 * @typedef {{ verification: string, command: string, output: string, applied: boolean, attempts?: Attempt[],
 *     diff: string | null, diff_file: string | null }} Work
 */

/** @type {Record<string, [word: string, tone: string]>} */
const VERIFICATIONS = {
  verified: ["Verified", "good"],
  no_regression: ["The check passed before, too", "warn"],
  failed: ["The check failed", "bad"],
  unchecked: ["Not checked", ""],
};

/** @type {Record<string, string>} */
const DIFF_TONES = { "+": "good", "-": "bad", "@": "info" };

/** @param {{ of: string }} props */
export const Verification = ({ of }) => html`<${Tag} tone=${VERIFICATIONS[of][1]}>${VERIFICATIONS[of][0]}<//>`;

/** @type {Column<Attempt>[]} */
const ATTEMPTS = [
  ["Option", (attempt) => attempt.label],
  ["Model", (attempt) => html`<${Model} name=${attempt.model} />`],
  ["Check", ({ passed }) => (passed == null ? "–" : html`<${Tag} tone=${passed ? "good" : "bad"}>${passed ? "passed" : "failed"}<//>`)],
  ["Cost#", (attempt) => dollars(attempt.cost_usd)],
];

/** @param {{ attempts: Attempt[] }} props */
export const Attempts = ({ attempts }) => html`<${Table} label="Attempts" columns=${ATTEMPTS} rows=${attempts} />`;

/** @param {{ tree: string, child: string, onClose: () => void }} props */
export function CheckedWork({ tree, child, onClose }) {
  const answer = useAnswer(withQuery("/api/ui/trees/work", { tree, child }));
  return html`
    <${Dialog} title="Checked work" kind="drawer" onClose=${onClose}>
      <${Answered} answer=${answer}>${(/** @type {Work} */ work) => html`
        <p class="bill"><${Verification} of=${work.verification} /><${Tag}>${work.applied ? "applied" : "not applied"}<//></p>
        <${Attempts} attempts=${work.attempts ?? []} />
        <section><h3>The check <code>${work.command}</code> last printed</h3><pre>${work.output || "nothing"}</pre></section>
        <section>
          <h3>Diff</h3>
          ${work.diff
            ? html`<pre class="diff">${work.diff.split("\n").map((line) => html`<span class=${DIFF_TONES[line[0]]}>${line + "\n"}</span>`)}</pre>`
            : html`<p class="quiet">${work.diff_file ? `It is too long to show, or not in this home: ${work.diff_file}` : "Nothing was changed."}</p>`}
        </section>`}
      <//>
    <//>`;
}
