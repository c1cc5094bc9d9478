// @ts-check
// Who spent what, and when.

import { here, Link, parameter, withQuery } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { PeriodFilter, Picker, scope, TrafficFilters, within } from "../filters.js";
import { dollars, moment, number, percent, spendOf } from "../format.js";
import { Answered, Card, Empty, Heading, Problem, Table } from "../parts.js";
import { html } from "../view.js";

/**
 * @typedef {{ name: string, turns: number, calls: number, spend_share: number | null, cache_rate: number | null,
 *     previous_cost_usd: number | null, change_usd: number | null }} Group
 * @typedef {{ since: string | null, until: string | null, now: string, previous_since: string | null, total: Group,
 *     groups: Group[], more_groups: boolean }} Breakdown
 */

const GROUPINGS = ["key", "model", "route", "session", "option"];

export default function Costs() {
  const by = parameter("by") || "key";
  const asked = { ...scope(), by };
  const answer = useAnswer(withQuery("/api/ui/costs", asked), 10);
  const saving = useAction();
  async function download() {
    const { csv } = await request("GET", withQuery("/api/ui/costs/csv", asked));
    const href = URL.createObjectURL(new Blob(["\uFEFF", csv], { type: "text/csv" }));
    Object.assign(document.createElement("a"), { href, download: `turnout-by-${by}.csv` }).click();
    URL.revokeObjectURL(href);
  }
  return html`
    <${Heading} title="Costs" about="Who spent what, and when.">
      <${Picker} name="by" label="Rows" value=${by} options=${GROUPINGS.map((each) => [each, `By ${each}`])} />
      <${PeriodFilter} /><${TrafficFilters} />
    <//>
    <${Problem} error=${saving.error} />
    <${Answered} answer=${answer}>${(/** @type {Breakdown} */ costs) => costs.groups.length === 0
      ? html`<${Empty} title="No costs to show">Choose a longer period or fewer filters.<//>`
      : html`
        <${Card} id="costs" title="${spendOf(costs.total)} by ${by}" about=${about(costs)} aside=${html`
            <div class="actions">
              <${Link} class="button" href=${here({ period: "", since: costs.since, until: costs.until ?? costs.now })}>Link to these dates<//>
              <button onClick=${() => saving.run(download)}>Download CSV</button>
            </div>`}>
          <${Table} label="Costs" columns=${columns(by, costs)} rows=${[...costs.groups, costs.total]} total />
        <//>`}
    <//>`;
}

function about(/** @type {Breakdown} */ { since, previous_since: before, groups, more_groups: more }) {
  const compared = since && before ? `The period before runs from ${moment(before)} to ${moment(since)}.` : "";
  return more ? `${compared} These are the ${groups.length} dearest; the CSV has more.` : compared;
}

/**
 * @param {string} by
 * @param {Breakdown} costs
 * @returns {Column<Group>[]}
 */
function columns(by, { total, previous_since: before }) {
  /** @type {Column<Group>[]} */
  const compared = [
    ["Before#", (group) => (group.previous_cost_usd == null ? "–" : dollars(group.previous_cost_usd))],
    ["Change#", ({ change_usd: change }) => (change == null ? "–" : `${change > 0 ? "+" : ""}${dollars(change)}`)],
  ];
  return [
    [by[0].toUpperCase() + by.slice(1), (group) => (group === total ? "Total" : html`<${Link} href=${cause(by, group.name)}>${group.name}<//>`)],
    [by === "model" ? "Calls#" : "Turns#", (group) => number(by === "model" ? group.calls : group.turns)],
    ["Cached#", (group) => percent(group.cache_rate)],
    ["Spend#", spendOf],
    ["Share#", (group) => percent(group.spend_share)],
    ...(before ? compared : []),
  ];
}

/** The dearest sessions behind a row. A judge, and a name in brackets, belong to none in particular. */
function cause(/** @type {string} */ by, /** @type {string} */ name) {
  const searchable = by === "key" || !/^\((not delegated|no model)\)$|\(judge\)$/.test(name);
  return within("sessions", { order: "dearest", ...(searchable && { [by === "session" ? "search" : by]: name }) });
}
