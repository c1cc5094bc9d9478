import { useAccess } from "../access.js";
import { Link, ReceiptLink } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { within } from "../filters.js";
import { dollars, duration, moment, spendOf } from "../format.js";
import { Answered, Card, Empty, Heading, Problem, Table, Tag, Words } from "../parts.js";
import { html } from "../view.js";

const FULL = 10000;
const LEVELS = { free: ["Free", "good"], low: ["Small", ""], medium: ["Medium", "info"], top_tier: ["Large", "warn"] };

const MODELS = [
  ["Model", (model) => html`<b>${model.model}</b>`],
  ["Level", ({ usage_level: level }) => (level ? html`<${Tag} tone=${LEVELS[level][1]}>${LEVELS[level][0]}<//>` : "–")],
  ["Target", (model) => model.target],
  ["Routes", (model) => model.routes.join(", ")],
];

export default function Usage() {
  const answer = useAnswer("/api/ui/usage", 5);
  return html`
    <${Heading} title="Usage" about="How much of each key's allowance, and of each provider's plan, is used." />
    <${Answered} answer=${answer}>${({ keys, providers, models, now_ms: now }) => html`
      ${keys.length + providers.length === 0 && html`
        <${Empty} title="No gauges to show">
          There are no keys, and no provider reports a plan with usage windows.${" "}
          <code>turnout keys create</code> makes one, as does the page Keys.
        <//>`}
      <div class="pair">
        ${[...keys, ...providers].map((account) => html`
          <${Account} key=${JSON.stringify([account.key, account.provider, account.credential])}
              account=${account} now=${now} onSwitched=${answer.refresh} />`)}
        ${models.length > 0 && html`
          <${Card} id="models" title="Models" about=${html`
              How heavily each draws on a plan, by its <code>usage_level</code>. Top-tier gauges count the Large ones.`}>
            <${Table} label="Models" columns=${MODELS} rows=${models} />
          <//>`}
      </div>`}
    <//>`;
}

function Account({ account, now, onSwitched }) {
  const { caller, unlocked } = useAccess();
  const { key, provider, credential, gauges, credit_usd: credit, keep_going_on_credits: on, refused, month } = account;
  const switching = useAction();
  async function send() {
    await request("PATCH", "/api/billing/keep-going-on-credits", { enabled: !on, key, provider });
    onSwitched();
  }
  const flip = () => (key && key === caller.key ? send() : unlocked(send));
  return html`
    <${Card} title=${key ?? provider} about=${credential} aside=${html`<${Tag}>${key ? "Key" : "Provider's plan"}<//>`}>
      ${account.paused_reason && html`<p class="alert warn">The plan is paused: ${account.paused_reason}</p>`}
      ${refused && html`
        <p class="alert bad">
          <b>Calls are being refused.</b> The latest, at <${ReceiptLink} id=${refused.id}>${moment(refused.time)}<//>, was told:${" "}
          <${Words} text=${refused.notes.find((note) => note.kind.startsWith("refus")).text} />
        </p>`}
      ${month && html`
        <p>
          <${Link} href=${within("costs", { key, by: "model", period: "", since: `${caller.today.slice(0, 8)}01`, until: "" })}><b>${spendOf(month)}</b> this month<//>
          ${!account.limited && ", with no allowance."}
        </p>`}
      ${gauges.map((gauge) => html`<${Gauge} key=${gauge.id} gauge=${gauge} now=${now} session=${account.session} refused=${refused} />`)}
      ${account.limited && gauges.length === 0 && html`<p class="quiet">Its allowances are for each session, and it has had none.</p>`}
      ${account.limited !== false && html`
        <footer>
          <button class="switch" role="switch" aria-checked=${on} onClick=${() => switching.run(flip)}>Keep going on credits</button>
          ${credit != null && html`<span>Credit <b>${dollars(credit)}</b></span>`}
        </footer>`}
      <${Problem} error=${switching.error} />
    <//>`;
}

/** Figures round down, so that only a full gauge looks full. */
function Gauge({ gauge, now, session, refused }) {
  const { used_bp: used, resets_at_ms: reset } = gauge;
  const label = session ? gauge.label.replace("This session", `Latest session (${session})`) : gauge.label;
  const share = used > 0 && used < 100 ? "<1%" : `${Math.floor(used / 100)}%`;
  return html`
    <div class="gauge">
      <p><b>${label}</b><span>${share} used</span></p>
      <div role="meter" aria-label=${label} aria-valuemax=${FULL} aria-valuenow=${used} aria-valuetext="${share} used">
        <i class=${refused || used > 8000 ? "bad" : used > 5000 ? "warn" : "good"} style=${{ width: `${used / 100}%` }} />
      </div>
      <p class="quiet">
        <span>${gauge.limit_usd != null && `${dollars(gauge.spent_usd)} of ${dollars(gauge.limit_usd)}`}</span>
        ${reset && html`<span title=${moment(reset)}>Resets in ${duration(Math.max(1, Math.ceil((reset - now) / 60000)) * 60)}</span>`}
      </p>
    </div>`;
}
