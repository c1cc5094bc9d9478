// @ts-check

import { parameter, withQuery } from "../address.js";
import { useAnswer } from "../api.js";
import { INCIDENTS, LinkedFilters, PeriodFilter, Picker, scope, TrafficFilters } from "../filters.js";
import { ReceiptTable } from "../notes.js";
import { Answered, Empty, Heading, Paging } from "../parts.js";
import { html } from "../view.js";

/** @typedef {{ receipts: import("../notes.js").Row[], next: string | null }} Page */

export default function Receipts() {
  const asked = { ...scope("all"), incident: parameter("incident"), session: parameter("session"), before: parameter("before") };
  const answer = useAnswer(withQuery("/api/ui/receipts", asked), 5);
  return html`
    <${Heading} title="Receipts" about="Every turn and task. The latest come first.">
      <${Picker} name="incident" label="Show" options=${[["", "All"], ...INCIDENTS, ["refused_task", "Refused tasks"]]} />
      <${PeriodFilter} usual="all" /><${TrafficFilters} /><${LinkedFilters} names=${["session"]} />
    <//>
    <${Answered} answer=${answer}>${(/** @type {Page} */ { receipts, next }) => html`
      ${receipts.length > 0
        ? html`<section class="card" id="receipts"><${ReceiptTable} label="Receipts" rows=${receipts} /></section>`
        : html`<${Empty} title="No receipts to show">Choose a longer period or fewer filters.<//>`}
      <${Paging} noun="receipts" next=${next && { before: next }} />`}
    <//>`;
}
