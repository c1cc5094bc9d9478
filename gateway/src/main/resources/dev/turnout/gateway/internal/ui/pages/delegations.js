import { useAccess } from "../access.js";
import { Link, ReceiptLink, withQuery } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { PeriodFilter, scope, within } from "../filters.js";
import { counted, dollars, duration, moment, number, percent, spend, spendOf } from "../format.js";
import { Answered, Card, Empty, Heading, Model, Outcome, Table, Tag, Words } from "../parts.js";
import { SteadyList } from "../steady.js";
import { html, useEffect, useRef, useState } from "../view.js";
import { CheckedWork, Verification } from "./checked-work.js";

const MORE_TREES = 5;
const TONES = { running: "info running", completed: "good", interrupted: "warn", unknown: "warn" };

/** The tasks that ran and have ended. Those that run, or whose process died, have a row of their own. */
const ran = (option) => option.tasks - option.tasks_refused;

const each = (option, amount, show) => (ran(option) > 0 ? show(amount / ran(option)) : "–");

const OPTIONS = [
  ["Option", (option) => html`
    <${Link} href=${within("sessions", { option: option.name, order: "dearest" })}><b>${option.name}</b><//><small>${option.description}</small>`],
  ["Tasks#", (option) => number(ran(option))],
  ["Cost each#", (option) => each(option, option.counted_cost_usd, (usd) => spendOf({ ...option, counted_cost_usd: usd }))],
  ["Spend#", spendOf],
  ["Unfinished#", (option) => number(option.tasks_unfinished)],
  ["Refused#", (option) => number(option.tasks_refused)],
  ["Turns each#", (option) => each(option, option.turns, (turns) => turns.toFixed(1))],
  ["Pass rate#", (option) => percent(option.pass_rate)],
  ["Each verified#", ({ cost_per_verified_task_usd: usd }) => (usd == null ? "–" : dollars(usd))],
];

export default function Delegations() {
  const [count, setCount] = useState(MORE_TREES);
  const answer = useAnswer(withQuery("/api/ui/trees", { trees: count }), 1);
  const costs = useAnswer(withQuery("/api/ui/options", { since: scope().since, until: scope().until }), 5);
  return html`
    <${Heading} title="Delegations" about="Tasks handed to child agents in the last seven days, live." />
    <${Answered} answer=${costs}>${({ options }) => (options.length > 0 || answer.data?.trees.length > 0) && html`
      <${Card} id="options" title="Costs by option" aside=${html`<div class="filters"><${PeriodFilter} /></div>`} about=${html`
          The model chooses by the description alone. If a dear option gets easy tasks, or a cheap one leaves
          many unfinished, <${Link} href="/ui/settings">refine it<//>.`}>
        ${options.length > 0
          ? html`<${Table} label="Costs by option" columns=${OPTIONS} rows=${options} />`
          : html`<p class="quiet">No task ran in this period.</p>`}
      <//>`}
    <//>
    <${Answered} answer=${answer}>${({ trees, more }) => html`
      <${SteadyList} items=${trees} keyOf=${(tree) => tree.id}>${(tree) => html`<${Tree} tree=${tree} onAsked=${answer.refresh} />`}<//>
      ${trees.length === 0 && html`
        <${Empty} title="No delegations to show">
          Tasks from <code>turnout delegate</code>, <code>turnout mcp</code> and <code>turnout chat</code> appear here
          as they start.
        <//>`}
      <div class="paging" key="paging">${more && html`<button onClick=${() => setCount(count + MORE_TREES)}>Older delegations</button>`}</div>`}
    <//>`;
}

function Tree({ tree, onAsked }) {
  const { unlocked } = useAccess();
  const stopping = useAction();
  const known = new Set(tree.children.map((child) => child.id));
  const below = Map.groupBy(tree.children, (child) => (known.has(child.parent) ? child.parent : null));
  /** Resolves to whether the wish was sent. */
  const ask = (action, fields) => unlocked(async () => {
    await request("POST", `/api/ui/trees/${action}`, { tree: tree.id, ...fields });
    onAsked();
    return true;
  });
  const branch = (parent) => below.has(parent) && html`
    <ul class="children">
      ${below.get(parent).map((child) => html`<li key=${child.id}><${Child} tree=${tree.id} child=${child} ask=${ask} />${branch(child.id)}</li>`)}
    </ul>`;
  const about = [counted(tree.count, "task"), tree.running > 0 && `${number(tree.running)} running`, moment(tree.started)];
  return html`
    <section class="card tree" aria-label="Delegation ${tree.id}">
      <header>
        <div><h2>${tree.id}</h2><p>${about.filter(Boolean).join(" · ")}</p></div>
        <div class="actions">
          <strong>${spend(tree.known_cost_usd, tree.unpriced)}</strong>
          ${tree.running > 0 && html`
            <button class="danger" onClick=${() => stopping.run(async () => (await ask("stop")) && "Asked them all to stop.")}>Stop all</button>`}
        </div>
      </header>
      <${Outcome} of=${stopping} />
      ${branch(null)}
      ${tree.count > known.size && html`<p class="quiet">And ${number(tree.count - known.size)} more.</p>`}
    </section>`;
}

/** What has become of a message, which will be the child's `ordinal`th. */
function Delivery({ child, ordinal }) {
  if (child.messages_read >= ordinal) return html`<p class="done" role="status">It has read your message.</p>`;
  return child.status === "running"
    ? html`<p class="quiet" role="status">Sent. It is shown with its next tool result, if there is one.</p>`
    : html`<p class="alert warn" role="status">Too late: it ended without reading your message.</p>`;
}

function Child({ tree, child, ask }) {
  const { unlocked } = useAccess();
  const [sent, setSent] = useState(0);
  const [showsWork, setShowsWork] = useState(false);
  const [steering, setSteering] = useState(false);
  const action = useAction();
  const message = useRef();
  useEffect(() => message.current?.focus(), [steering]);
  const running = child.status === "running";
  const stop = async () => (await ask("stop", { child: child.id })) && "Asked it to stop.";
  function steer(event) {
    event.preventDefault();
    action.run(async () => {
      if (!(await ask("steer", { child: child.id, message: message.current.value }))) return null;
      setSteering(false);
      setSent(Math.max(sent, child.messages_read) + 1);
      return null;
    });
  }
  return html`
    <div class="child">
      <${Tag} tone=${TONES[child.status] ?? "bad"}>${child.status}<//>
      <div class="goal">
        ${running || child.status === "unknown" ? child.goal : html`<${ReceiptLink} id=${child.receipt}>${child.goal}<//>`}
        ${child.verification && html`
          <p class="actions">
            <${Verification} of=${child.verification} /><button onClick=${() => unlocked(() => setShowsWork(true))}>Show the work</button>
          </p>`}
        ${child.activity && (running
          ? html`<small>${child.activity}</small>`
          : html`<small class="error"><${Words} text=${child.activity} /></small>`)}
      </div>
      <div class="route">${child.label && html`<b>${child.label}</b>`}${child.model && html`<${Model} name=${child.model} />`}</div>
      <div class="effort">${child.status !== "refused" && `${counted(child.turns, "turn")}, ${duration(child.seconds)}`}</div>
      <div class="figures">${spend(child.known_cost_usd, child.cost_usd == null)}</div>
      ${running && html`
        <div class="actions">
          <button aria-expanded=${steering} onClick=${() => setSteering(!steering)}>Steer</button>
          <button class="danger" onClick=${() => action.run(stop)}>Stop</button>
        </div>`}
    </div>
    ${steering && html`
      <form class="steer" onSubmit=${steer} onKeyDown=${(event) => event.key === "Escape" && setSteering(false)}>
        <input ref=${message} name="message" aria-label="Message to the child" placeholder="What should it do differently?"
            maxlength="10000" autocomplete="off" required />
        <button class="primary">Send</button>
      </form>`}
    ${sent > 0 && html`<${Delivery} child=${child} ordinal=${sent} />`}
    ${showsWork && html`<${CheckedWork} tree=${tree} child=${child.id} onClose=${() => setShowsWork(false)} />`}
    <${Outcome} of=${action} />`;
}
