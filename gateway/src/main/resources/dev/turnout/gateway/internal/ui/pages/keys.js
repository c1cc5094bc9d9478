// @ts-check

import { useAccess } from "../access.js";
import { Link } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { within } from "../filters.js";
import { dollars } from "../format.js";
import { Answered, Dialog, Empty, Heading, Problem, Table, Tag } from "../parts.js";
import { Amount, Text, Tick } from "../settings/fields.js";
import { html, useState } from "../view.js";

/**
 * @typedef {{ window: string, scope: string, usd: number }} Allowance
 * @typedef {{ name: string, admin: boolean, routes: string[] | null, allowances: Allowance[],
 *     requests_per_minute: number | null, max_concurrent: number | null }} Terms
 * @typedef {Terms & { in_file: boolean, credit_usd: number | null }} Key
 * @typedef {{ keys: Key[], routes: string[], first: boolean }} Keys
 * @typedef {{ listed: Keys, subject: Key, onDone: (secret?: string) => void }} FormProps
 */

const WINDOWS = ["day", "week", "month", "session"];

/** @type {Terms} */
const BLANK = { name: "", admin: false, routes: null, allowances: [], requests_per_minute: null, max_concurrent: null };

const nameOf = (/** @type {Omit<Allowance, "usd">} */ { window, scope }) => (scope === "all" ? window : `${window}, top tier`);

export default function KeysPage() {
  const answer = useAnswer("/api/ui/keys", 10);
  const [open, setOpen] = useState(/** @type {{ title: string, Form: Function, subject?: Key, secret?: string } | null} */ (null));
  function done(/** @type {string | undefined} */ secret) {
    setOpen(secret ? { title: "The new key", Form: NewSecret, secret } : null);
    if (!secret) answer.refresh();
  }
  const action = (/** @type {string} */ verb, /** @type {Function} */ Form, /** @type {Key} */ subject) => html`
    <button aria-label="${verb} ${subject.name}" onClick=${() => setOpen({ title: `${verb} ${subject.name}`, Form, subject })}>${verb}</button>`;
  /** @type {Column<Key>[]} */
  const columns = [
    ["Key", (key) => html`<${Link} href=${within("costs", { key: key.name, by: "model" })}>${key.name}<//> ${key.admin && html`<${Tag}>admin<//>`}`],
    ["Routes", (key) => key.routes?.join(", ") ?? "all"],
    ["Allowances", (key) => key.allowances.map((each) => `${dollars(each.usd)} a ${nameOf(each)}`).join("; ") || "unlimited"],
    ["Credit#", (key) => (key.credit_usd == null ? "–" : dollars(key.credit_usd))],
    ["Actions", (key) => html`
      <div class="actions">
        ${key.allowances.length > 0 && action("Credit", Credit, key)}
        ${key.in_file ? html`<small>in the routes file</small>` : [action("Change", KeyTerms, key), action("Revoke", Revoke, key)]}
      </div>`],
  ];
  return html`
    <${Heading} title="Keys" about="Who may call, and how much they may spend.">
      <button class="primary" onClick=${() => setOpen({ title: "Create a key", Form: KeyTerms })}>Create a key</button>
    <//>
    <${Answered} answer=${answer}>${(/** @type {Keys} */ listed) => html`
      ${listed.keys.length > 0
        ? html`<section class="card" id="keys"><${Table} label="Keys" columns=${columns} rows=${listed.keys} /></section>`
        : html`<${Empty} title="No keys are in use">A key gives its holder allowances, and receipts of their own.<//>`}
      ${open && html`
        <${Dialog} key="dialog" title=${open.title} onClose=${() => done(undefined)}><${open.Form} ...${open} listed=${listed} onDone=${done} /><//>`}`}
    <//>`;
}

/** @param {{ verb: string, send: () => Promise<{ secret?: string }>, onDone: FormProps["onDone"], children: unknown }} props */
function ActionForm({ verb, send, onDone, children }) {
  const { unlocked } = useAccess();
  const sending = useAction();
  function submit(/** @type {Event} */ event) {
    event.preventDefault();
    sending.run(() => unlocked(async () => onDone((await send()).secret)));
  }
  return html`
    <form class="stack" onSubmit=${submit} autocomplete="off">
      ${children}<${Problem} error=${sending.error} /><div><button class="primary">${verb}</button></div>
    </form>`;
}

/** @param {FormProps} props */
function KeyTerms({ listed, subject, onDone }) {
  const [terms, edit] = useState(/** @type {Terms} */ (subject ?? BLANK));
  const { name, admin, routes, allowances, requests_per_minute, max_concurrent } = terms;
  const send = () => request(subject ? "PUT" : "POST", "/api/ui/keys", { name, admin, routes, allowances, requests_per_minute, max_concurrent });
  const field = { of: terms, edit };
  function allowance(/** @type {Omit<Allowance, "usd">} */ kind) {
    const id = nameOf(kind);
    const others = allowances.filter((each) => nameOf(each) !== id);
    const set = (/** @type {Record<string, number | null>} */ { [id]: usd }) =>
      edit({ ...terms, allowances: usd == null ? others : [...others, { ...kind, usd }] });
    return html`
      <${Amount} key=${id} of=${{ [id]: allowances.find((each) => nameOf(each) === id)?.usd }} edit=${set} name=${id}
          label="Dollars a ${id}" step="any" placeholder="no limit" />`;
  }
  const tick = (/** @type {string} */ route) => html`
    <${Tick} key=${route} name="route-${route}" checked=${routes?.includes(route)}
        onTick=${(/** @type {boolean} */ on) => edit({ ...terms, routes: on ? [...(routes ?? []), route] : (routes ?? []).filter((each) => each !== route) })}>${route}<//>`;
  return html`
    <${ActionForm} verb=${subject ? "Save" : "Create"} send=${send} onDone=${onDone}>
      ${listed.first && html`<p class="alert warn">From the first key on, every call to a gateway on this ledger needs one.</p>`}
      ${!subject && html`<${Text} ...${field} name="name" label="Name" required autofocus />`}
      <div class="fields two">
        ${WINDOWS.flatMap((window) => ["all", "top_tier"].map((scope) => allowance({ window, scope })))}
        <${Amount} ...${field} name="requests_per_minute" label="Requests a minute" min="1" placeholder="no limit" />
        <${Amount} ...${field} name="max_concurrent" label="Requests at once" min="1" placeholder="no limit" />
      </div>
      <${Tick} name="admin" checked=${admin} onTick=${(/** @type {boolean} */ on) => edit({ ...terms, admin: on })}>It sees everything, and may change settings<//>
      <${Tick} name="all-routes" checked=${!routes} onTick=${(/** @type {boolean} */ on) => edit({ ...terms, routes: on ? null : [] })}>It may use every route<//>
      ${routes && [...new Set([...listed.routes, ...routes])].map(tick)}
    <//>`;
}

/** @param {FormProps} props */
function Credit({ subject, onDone }) {
  const [grant, edit] = useState({ key: subject.name });
  return html`
    <${ActionForm} verb="Grant" send=${() => request("POST", "/api/billing/credits", grant)} onDone=${onDone}>
      <p>The key spends credit beyond its allowances while “Keep going on credits” is on, under Usage.</p>
      <${Amount} of=${grant} edit=${edit} name="usd" label="Dollars to add" step="any" required autofocus />
    <//>`;
}

/** @param {FormProps} props */
const Revoke = ({ subject, onDone }) => html`
  <${ActionForm} verb="Revoke" send=${() => request("POST", "/api/ui/keys/revoke", { name: subject.name })} onDone=${onDone}>
    <p>Its secret stops working at once and for good, on every replica. Its receipts stay.</p>
  <//>`;

/** @param {{ secret: string }} props */
const NewSecret = ({ secret }) => html`<p>Copy it now. It is stored hashed, and cannot be shown again.</p><pre id="secret">${secret}</pre>`;
