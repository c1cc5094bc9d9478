// One receipt, over whatever page is open.

import { closeReceipt, ReceiptLink, withQuery } from "./address.js";
import { useAnswer } from "./api.js";
import { dollars, moment, number, spend } from "./format.js";
import { SessionLink } from "./notes.js";
import { Attempts, Verification } from "./pages/checked-work.js";
import { Answered, Dialog, Model, Table, Tag, Words } from "./parts.js";
import { html } from "./view.js";

const TONES = { answered: "good", failed: "bad", refused: "bad", discarded: "warn" };

const tokens = (pick) => ({ usage }) => (usage ? number(pick(usage)) : "–");

const CALLS = [
  ["Call", (call) => html`<${Tag} tone=${TONES[call.purpose]}>${call.purpose}<//>`],
  ["Model", (call) => html`${call.model}${call.error && html`<small class="error">${call.error}</small>`}`],
  ["Cost#", (call) => html`${dollars(call.cost_usd)}<small>${call.cost_source}</small>`],
  ["Status#", (call) => call.status ?? "–"],
  ["ms#", (call) => number(call.latency_ms)],
  ["Prompt#", tokens((usage) => usage.input + usage.cache_read + usage.cache_write + usage.cache_write_1h)],
  ["Cached#", tokens((usage) => usage.cache_read)],
  ["Output#", tokens((usage) => usage.output)],
];

const PARTS = [
  ["Receipt", (part) => html`<${ReceiptLink} id=${part.id}>${part.task ? "Task" : "Turn"} ${part.id}<//>`],
  ["Model", (part) => part.model],
  ["Cost#", (part) => spend(part.known_cost_usd, part.cost_usd == null)],
];

export default function Receipt({ id }) {
  const answer = useAnswer(withQuery("/api/ui/receipt", { id }), 5);
  return html`
    <${Dialog} title="Receipt" kind="drawer" onClose=${closeReceipt}>
      <${Answered} answer=${answer}>${(data) => html`<${Details} ...${data} />`}<//>
    <//>`;
}

function Details({ json, parts }) {
  const receipt = JSON.parse(json);
  const facts = [
    ["Id", html`<code>${receipt.id}</code>`],
    ["Time", moment(receipt.time)],
    ["Route", `${receipt.route_id} (${receipt.backend})`],
    ["Served by", receipt.model && [receipt.label, receipt.provider].filter(Boolean).join(" at ")],
    ["Reasoning effort", receipt.reasoning_effort],
    ["Service tier", receipt.service_tier !== "normal" && receipt.service_tier],
    ["Key", receipt.key],
    ["Session", receipt.session && html`<${SessionLink} session=${receipt.session} owner=${receipt.key} />`],
    ["Agent", receipt.agent],
    ["Part of", receipt.parent_id && html`<${ReceiptLink} id=${receipt.parent_id}>${receipt.parent_id}<//>`],
    ["As the shadow route chose", receipt.shadow_cost_usd != null && `${dollars(receipt.shadow_cost_usd)}, estimated`],
    ["Strong model alone", receipt.baseline_cost_usd != null && `${dollars(receipt.baseline_cost_usd)}, estimated`],
  ];
  const section = (title, items, content) => items.length > 0 && html`<section><h3>${title}</h3>${content}</section>`;
  return html`
    <p class="bill">
      <strong>${spend(receipt.known_cost_usd, receipt.cost_usd == null)}</strong>
      <${Model} name=${receipt.model} />
      <${Tag} tone=${TONES[receipt.outcome]}>${receipt.outcome}<//>
      ${receipt.fallback_activated && html`<${Tag} tone="warn">fallback<//>`}
      ${receipt.task?.verification && html`<${Verification} of=${receipt.task.verification} />`}
      ${!receipt.complete && html`<${Tag}>judge still out<//>`}
    </p>
    ${receipt.error && html`<p class="alert bad"><${Words} text=${receipt.refusal ?? receipt.error} /></p>`}
    <dl>${facts.map(([name, value]) => value && html`<dt>${name}</dt><dd>${value}</dd>`)}</dl>
    ${section("Why", receipt.decisions, html`
      <ol>${receipt.decisions.map((step) => html`<li><b>${step.selected_model}</b>: ${step.reasoning}</li>`)}</ol>`)}
    ${section("Attempts", receipt.task?.attempts ?? [], html`<${Attempts} attempts=${receipt.task?.attempts} />`)}
    ${section("Calls", receipt.calls, html`<${Table} label="Calls" columns=${CALLS} rows=${receipt.calls} />`)}
    ${section("Changes", receipt.changes, html`<ul>${receipt.changes.map((change) => html`<li>${change}</li>`)}</ul>`)}
    ${section("Latest turns and sub-tasks", parts, html`<${Table} label="Parts" columns=${PARTS} rows=${parts} />`)}
    <details><summary>As JSON</summary><pre>${json}</pre></details>`;
}
