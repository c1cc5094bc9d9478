import { here, Link, ReceiptLink, withQuery } from "../address.js";
import { useAnswer } from "../api.js";
import { PeriodFilter, scope, TrafficFilters, within } from "../filters.js";
import { colourOf, counted, dollars, number, percent, spendOf } from "../format.js";
import { Answered, Card, Empty, Heading, Model, Table, Tag } from "../parts.js";
import { html } from "../view.js";
import { SpendOverTime } from "./chart.js";

const TROUBLES = [
  ["failure", "Error", "bad"],
  ["refusal", "Refused", "bad"],
  ["fallback", "Fallback", "warn"],
  ["judge_failure", "Judge failed", "bad"],
];

const estimateOf = (group) => (group.estimated_calls > 0 ? `${dollars(group.estimated_cost_usd)} estimated` : "");
const spendWithEstimate = (group) => spendOf(group) + (group.estimated_calls > 0 ? ` (${estimateOf(group)})` : "");

/** A count that leads to the receipts behind it. */
const Count = ({ incident, route, children }) =>
  html`<${Link} href=${within("receipts", { incident, ...(route && { route }) })}>${children}<//>`;

const ROUTES = [
  ["Route", (route) => html`<${Link} href=${here({ route: route.name })}>${route.name}<//>`],
  ["Turns#", (route) => html`<${Count} route=${route.name}>${number(route.turns)}<//>`],
  ["Escalations#", (route) => html`<${Count} incident="escalation" route=${route.name}>${number(route.escalations)}<//>`],
  ["Cached#", (route) => percent(route.cache_rate)],
  ["Spend#", spendWithEstimate],
  ["Saving#", (route) => (route.saving.usd == null ? "–" : dollars(route.saving.usd))],
];

export default function Overview() {
  const answer = useAnswer(withQuery("/api/ui/overview", scope()), 5);
  return html`
    <${Heading} title="Overview" about="Where the calls and the money went."><${PeriodFilter} /><${TrafficFilters} /><//>
    <${Answered} answer=${answer}>${(report) => report.total.turns > 0
      ? html`
        ${report.broken_routes.map((route) => html`
          <p key=${route} class="alert bad">The judge of the route <b>${route}</b> fails on most turns, so it is not routing as you set it to.</p>`)}
        <${Totals} total=${report.total} />
        <${SpendOverTime} series=${report.over_time} />
        <div class="pair"><${Shares} models=${report.models} /><${BreakEven} line=${report.breakeven} total=${report.total} /></div>
        <div class="pair">
          <${Card} id="routes" title="Routes" about=${report.more_groups && `The ${report.groups.length} dearest.`}>
            <${Table} label="Routes" columns=${ROUTES} rows=${report.groups} />
          <//>
          <${Troubles} reasons=${report.reasons} />
        </div>`
      : html`
        <${Empty} title="No turns to show">
          Choose a longer period or fewer filters, or send some through <code>turnout serve</code>. To see
          this page full, run <code>turnout demo --ui</code>.
        <//>`}
    <//>`;
}

const Total = ({ id, name, figure, tone, children }) => html`
  <section class="card total" id=${id}><h2>${name}</h2><strong class=${tone}>${figure}</strong><p>${children}</p></section>`;

function Totals({ total }) {
  const { saving } = total;
  const loss = saving.usd < 0;
  return html`
    <div class="totals">
      <${Total} id="spend" name="Spend" figure=${spendOf(total)}>
        ${total.unpriced_calls > 0
          ? `${counted(total.unpriced_calls, "call")} of unknown cost${total.estimated_calls > 0 ? `; ${estimateOf(total)}` : ""}`
          : `of which judging ${dollars(total.judge_cost_usd)}`}
      <//>
      <${Total} id="saving" name=${loss ? "Estimated loss" : "Estimated saving"} tone=${loss ? "bad" : saving.usd > 0 && "good"}
          figure=${saving.usd == null ? "–" : dollars(Math.abs(saving.usd))}>
        ${saving.share == null
          ? "no priced turn to compare"
          : `${percent(Math.abs(saving.share))} ${loss ? "more" : "less"} than the strong model alone`}
      <//>
      <${Total} id="turns" name="Turns" figure=${number(total.turns)}>
        <${Count} incident="escalation">${counted(total.escalations, "escalation")}<//>, ${counted(total.tasks, "delegated task")}
      <//>
      <${Total} id="trouble" name="Fallbacks and errors" figure=${number(total.fallbacks + total.failed + total.refused + total.judge_failures)}>
        <${Count} incident="fallback">${counted(total.fallbacks, "fallback")}<//>,${" "}
        <${Count} incident="failure">${number(total.failed)} failed<//>,${" "}
        <${Count} incident="refusal">${number(total.refused)} refused<//>
        ${total.judge_failures > 0 && html`, <${Count} incident="judge_failure">${counted(total.judge_failures, "judge failure")}<//>`}
      <//>
      ${total.shadow_turns > 0 && html`
        <${Total} id="shadow" name="Shadow routes would have ${total.shadow_saving_usd < 0 ? "lost" : "saved"}" figure=${dollars(Math.abs(total.shadow_saving_usd))}>
          estimated over ${counted(total.shadow_turns, "turn")}; it says nothing of quality
        <//>`}
      ${total.subscription_turns > 0 && html`
        <${Total} id="spared" name="Kept off a subscription" figure=${counted(total.spared_turns, "turn")}>
          of ${number(total.subscription_turns)}, with ${counted(total.spared_tokens, "token")}
        <//>`}
    </div>`;
}

function Shares({ models }) {
  const rows = models.toSorted((a, b) => b.calls - a.calls);
  const bar = (name, share) => html`
    <div class="split" aria-hidden="true">
      <span>${name}</span>
      <div>
        ${rows.map((model) => model[share] > 0 && html`
          <i class=${colourOf(model.name)} style=${{ flexGrow: model[share] * 1000 }} title="${model.name}: ${percent(model[share])}" />`)}
      </div>
    </div>`;
  const columns = [
    ["Model", (model) => html`<${Model} name=${model.name} />`],
    ["Calls#", (model) => percent(model.call_share)],
    ["Spend#", (model) => percent(model.spend_share)],
    ["Cost#", spendWithEstimate],
  ];
  return html`
    <${Card} id="shares" title="Calls beside spend" about="A judge counts in spend only.">
      <div>${bar("Calls", "call_share")}${bar("Spend", "spend_share")}</div>
      <${Table} label="Models" columns=${columns} rows=${rows} />
    <//>`;
}

function BreakEven({ line, total }) {
  if (line.can_pay == null) {
    return html`
      <${Card} id="breakeven" title="Break-even">
        <p class="quiet">The line needs routed turns with known prices, some of them served by a cheaper model.</p>
      <//>`;
  }
  const at = (share) => `${Math.min(share ?? 1, 1) * 100}%`;
  const verdict = line.clears ? "Clears the line" : line.can_pay ? "Below the line" : "Cannot pay";
  return html`
    <${Card} id="breakeven" title="Break-even" about="The offload that pays for the judge."
        aside=${html`<${Tag} tone=${line.clears ? "good" : "bad"}>${verdict}<//>`}>
      <div class="offload" aria-hidden="true">
        <span style=${{ left: at(line.offload_by_cost), translate: `-${at(line.offload_by_cost)}` }}>real ${percent(line.offload_by_cost)}</span>
        <div><i style=${{ width: at(line.min_offload) }} /><b style=${{ left: at(line.offload_by_cost) }} /></div>
        <span style=${{ left: at(line.min_offload), translate: `-${at(line.min_offload)}` }}>break-even ${percent(line.min_offload)}</span>
      </div>
      <p>
        The cheap model did <b>${percent(line.offload_by_cost)}</b> of the routed work (${percent(line.offload)} of its turns).${" "}
        ${line.min_offload == null
          ? "It is no cheaper than the strong one, so no share would do."
          : html`The judge's ${dollars(line.judge_usd)} is paid for above <b>${percent(line.min_offload)}</b>.`}
        ${line.clears && total.saving.usd < 0 && " Yet with discarded answers and lost caches, routing cost more than it saved."}
      </p>
      <p class="quiet">
        This does not show that routing beats the cheap model alone, at about ${dollars(line.weak_usd)}.${" "}
        <code>turnout eval</code> measures that.
      </p>
    <//>`;
}

function Troubles({ reasons }) {
  const rows = TROUBLES.flatMap(([kind, word, tone]) => reasons[kind].map((each) => ({ ...each, word, tone })));
  const columns = [
    ["Kind", (row) => html`<${Tag} tone=${row.tone}>${row.word}<//>`],
    ["Reason", (row) => html`<${ReceiptLink} id=${row.receipt_id}>${row.reason}<//>`],
    ["Times#", (row) => number(row.count)],
  ];
  return html`
    <${Card} id="troubles" title="Fallbacks and errors" about=${rows.length > 0 && "The commonest of the latest 1,000 of each kind."}>
      ${rows.length > 0
        ? html`<${Table} label="Reasons" columns=${columns} rows=${rows} />`
        : html`<p class="quiet">No turn fell back, failed or was refused.</p>`}
    <//>`;
}
