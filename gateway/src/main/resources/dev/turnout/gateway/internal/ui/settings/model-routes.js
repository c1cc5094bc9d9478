// The editor of `model_map`. Keys of an option that it has no field for are sent back as they came.

import { html, useLayoutEffect, useRef } from "../view.js";
import { DefaultEntry, Inactive } from "./editors.js";
import { keyOf, newEntry } from "./entries.js";
import { Amount, Choice, Headers, KeyFields, Text } from "./fields.js";

const API_MODES = ["chat_completions", "codex_responses", "anthropic_messages"];

/** The second click of a double click would land on the entry that has moved up. */
const once = (action) => (event) => event.detail < 2 && action();

export function ModelRoutes({ view, value, edit }) {
  const { options } = value;
  const list = useRef();
  const added = useRef(false);
  useLayoutEffect(() => {
    if (added.current) list.current.querySelector("fieldset:last-child input").focus();
    added.current = false;
  });
  const replace = (at, next) => edit({ options: next ? options.with(at, next) : options.toSpliced(at, 1) });
  function add() {
    added.current = true;
    edit({ options: [...options, newEntry({ name: null, description: null })] });
  }
  return html`
    <${Inactive} view=${view} name="model_map" />
    <div class="stack" ref=${list}>
      ${options.map((option, at) => html`<${Option} key=${keyOf(option)} choices=${view.choices} option=${option} edit=${(next) => replace(at, next)} />`)}
    </div>
    <div><button type="button" onClick=${add}>Add a model route</button></div>
    <${DefaultEntry} entries=${options} edit=${(next) => edit({ options: next })} />`;
}

function Option({ choices, option, edit }) {
  const field = { of: option, edit };
  const price = { of: option.price ?? {}, step: "any", required: Boolean(option.price), edit: (next) => edit({ ...option, price: filled(next) }) };
  return html`
    <fieldset class="option" aria-label="Model route ${option.name}">
      <div class="fields">
        <${Text} ...${field} name="name" label="Name" required />
        <${Text} ...${field} name="description" label="When to choose it" wide spellcheck />
        <${Text} ...${field} name="model" label="Model" />
        <${Text} ...${field} name="provider" label="Provider" hints=${choices.provider} />
        <${Choice} ...${field} name="reasoning_effort" label="Reasoning effort" none="inherited" choices=${choices.reasoning_effort} />
      </div>
      <details>
        <summary>${option.route ? `Route ${option.route}` : (option.base_url ?? "Address")}, key, tier, price and fallbacks</summary>
        <div class="fields">
          <${Text} ...${field} name="base_url" label="Base URL. A provider named above sends its key there" wide />
          <${KeyFields} ...${field} />
          <${Headers} ...${field} />
          <${Choice} ...${field} name="api_mode" label="API" none="detected" choices=${API_MODES} />
          <${Choice} ...${field} name="service_tier" label="Service tier" none="inherited" choices=${choices.service_tier} />
          <${Text} ...${field} name="route" label="Or a route of the routes file" hints=${choices.route} />
          <${Amount} ...${price} name="input" label="Dollars per million in" />
          <${Amount} ...${price} name="output" label="Dollars per million out" />
        </div>
        <${Fallbacks} choices=${choices} option=${option} edit=${edit} />
      </details>
      <button type="button" class="danger remove" aria-label="Remove ${option.name}" onClick=${once(() => edit(null))}>Remove</button>
    </fieldset>`;
}

function Fallbacks({ choices, option, edit }) {
  const chain = [option.fallback_providers ?? []].flat();
  const set = (next) => edit({ ...option, fallback_providers: next.length > 0 ? next : null });
  const row = (entry, at) => {
    const field = { of: entry, edit: (next) => set(chain.with(at, next)) };
    return html`
      <div class="fields fallback" key=${keyOf(entry)}>
        <${Text} ...${field} name="model" label="Fallback ${at + 1}: model" required />
        <${Text} ...${field} name="provider" label="Provider" hints=${choices.provider} required=${!entry.base_url} />
        <${Text} ...${field} name="base_url" label="Base URL" />
        <${KeyFields} ...${field} />
        <div><button type="button" onClick=${once(() => set(chain.toSpliced(at, 1)))}>Remove fallback</button></div>
      </div>`;
  };
  return html`${chain.map(row)}<button type="button" onClick=${() => set([...chain, newEntry()])}>Add a fallback</button>`;
}

/** The keys that have a value, or null if none has. */
function filled(object) {
  const entries = Object.entries(object).filter(([, value]) => value != null);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}
