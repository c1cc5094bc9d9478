import { useAccess } from "../access.js";
import { Link, ReceiptLink, withQuery } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { counted, dollars, duration, moment, number, percent, spend } from "../format.js";
import { Answered, Card, Empty, Heading, Model, Outcome, PeriodFilter, scope, Table, Tag, Words } from "../parts.js";
import { html, useEffect, useRef, useState } from "../view.js";

const MORE_TREES = 5;
const TONES = { running: "info running", completed: "good", interrupted: "warn", unknown: "warn" };

const OPTIONS = [
  ["Option", (option) => html`<b>${option.name}</b><small>${option.description}</small>`],
  ["Tasks#", (option) => number(option.tasks)],
  ["Cost each#", (option) => dollars(option.cost_usd == null ? null : option.cost_usd / option.tasks)],
  ["Spend#", (option) => spend(option.known_cost_usd, option.cost_usd == null)],
  ["Unfinished#", (option) => number(option.tasks_unfinished)],
  ["Turns each#", (option) => (option.turns / option.tasks).toFixed(1)],
  ["Of all spend#", (option) => percent(option.spend_share)],
];

export default function Delegations() {
  const [count, setCount] = useState(MORE_TREES);
  const answer = useAnswer(withQuery("/api/ui/trees", { trees: count }), 1);
  const costs = useAnswer(withQuery("/api/ui/options", { period: scope().period }), 5);
  return html`
    <${Heading} title="Delegations" about="Tasks handed to child agents in the last seven days, live." />
    <${Answered} answer=${costs}>${({ options }) => (options.length > 0 || answer.data?.trees.length > 0) && html`
      <${Card} id="options" title="Costs by option" aside=${html`<${PeriodFilter} />`} about=${html`
          The model chooses by the description alone. If a dear option gets easy tasks, or a cheap one leaves
          many unfinished, <${Link} href="/ui/settings">refine it<//>.`}>
        ${options.length > 0
          ? html`<${Table} label="Costs by option" columns=${OPTIONS} rows=${options} />`
          : html`<p class="quiet">No task ended in this period.</p>`}
      <//>`}
    <//>
    <${Answered} answer=${answer}>${({ trees, more }) => html`
      ${trees.map((tree) => html`<${Tree} key=${tree.id} tree=${tree} onAsked=${answer.refresh} />`)}
      ${trees.length === 0 && html`
        <${Empty} title="No delegations to show">
          Tasks from <code>turnout delegate</code>, <code>turnout mcp</code> and <code>turnout chat</code> appear here
          as they start.
        <//>`}
      <div class="paging" key="paging">${more && html`<button onClick=${() => setCount(count + MORE_TREES)}>Older delegations</button>`}</div>`}
    <//>`;
}

function Tree({ tree, onAsked }) {
  const { unlock } = useAccess();
  const stopping = useAction();
  const known = new Set(tree.children.map((child) => child.id));
  const below = Map.groupBy(tree.children, (child) => (known.has(child.parent) ? child.parent : null));
  /** Resolves to whether the wish was sent. */
  async function ask(action, fields) {
    if (!(await unlock())) return false;
    await request("POST", `/api/ui/trees/${action}`, { tree: tree.id, ...fields });
    onAsked();
    return true;
  }
  const branch = (parent) => below.has(parent) && html`
    <ul class="children">
      ${below.get(parent).map((child) => html`<li key=${child.id}><${Child} child=${child} ask=${ask} />${branch(child.id)}</li>`)}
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

function Child({ child, ask }) {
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
      return "Sent. It reads this with its next tool result.";
    });
  }
  return html`
    <div class="child">
      <${Tag} tone=${TONES[child.status] ?? "bad"}>${child.status}<//>
      <div class="goal">
        ${running || child.status === "unknown" ? child.goal : html`<${ReceiptLink} id=${child.receipt}>${child.goal}<//>`}
        ${child.activity && (running
          ? html`<small>${child.activity}</small>`
          : html`<small class="error"><${Words} text=${child.activity} /></small>`)}
      </div>
      <div class="route">${child.label && html`<b>${child.label}</b>`}${child.model && html`<${Model} name=${child.model} />`}</div>
      <div class="effort">${child.status !== "refused" && `${counted(child.turns, "turn")}, ${duration(child.seconds)}`}</div>
      <div class="figures">${dollars(child.cost_usd)}</div>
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
    <${Outcome} of=${action} />`;
}
