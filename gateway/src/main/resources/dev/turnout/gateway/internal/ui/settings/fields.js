// Inputs for one key of an object. `edit` gets a copy of the object with that key changed.

import { html, useId, useState } from "../view.js";

const MASK = "********";

/** An emptied field is null, so that the server removes what is saved. */
const changed = (of, name, value) => ({ ...of, [name]: value === "" ? null : value });

export function Text({ of, name, label, edit, hints, wide, ...rest }) {
  const list = useId();
  return html`
    <label class="field ${wide ? "wide" : ""}">
      <span>${label}</span>
      <input name=${name} value=${of[name] ?? ""} list=${hints && list} spellcheck=${false} ...${rest}
          onInput=${(event) => edit(changed(of, name, event.target.value))} />
      ${hints && html`<datalist id=${list}>${hints.map((hint) => html`<option value=${hint} />`)}</datalist>`}
    </label>`;
}

/** A saved key arrives masked, and the mask keeps it. Any typing drops the whole mask, which must not become a key. */
export function Secret({ of, edit, name = "api_key", label = "API key", placeholder = "from the environment" }) {
  const typed = (next) => edit(of[name] === MASK ? changed(of, name, (next[name] ?? "").replaceAll("*", "")) : next);
  return html`
    <${Text} of=${of} edit=${typed} name=${name} label=${label} type="password" autocomplete="new-password"
        placeholder=${placeholder} />`;
}

/** An entry's key, and its variable. The server lets neither follow a changed host unless it was entered again. */
export function KeyFields({ of, edit }) {
  const entered = (name) => (next) => edit({ ...next, _key_entered: [...new Set([...(of._key_entered ?? []), name])] });
  return html`
    <${Secret} of=${of} edit=${entered("api_key")} />
    <${Text} of=${of} edit=${entered("key_env")} name="key_env" label="Or the key's variable" />`;
}

/** The headers that are saved for an entry, which may hold keys. Emptying one removes it. */
export function Headers({ of, edit }) {
  const headers = of.request_overrides?.extra_headers ?? {};
  const set = (next) => edit({ ...of, request_overrides: { ...of.request_overrides, extra_headers: next } });
  return Object.keys(headers).map((name) => html`
    <${Secret} of=${headers} edit=${set} name=${name} label="Header ${name}" placeholder="removed" />`);
}

export function Amount({ of, name, label, edit, ...rest }) {
  // "0." and "0.0" are the number 0, and must stay as typed.
  const [typed, setTyped] = useState("");
  const parsed = (text) => (text === "" ? "" : Number(text));
  function input({ target }) {
    setTyped(target.value);
    edit(changed(of, name, parsed(target.value)));
  }
  const value = of[name] ?? "";
  return html`
    <label class="field">
      <span>${label}</span>
      <input name=${name} type="number" min="0" value=${parsed(typed) === value ? typed : value} onInput=${input} ...${rest} />
    </label>`;
}

/** A saved value that is not among the choices is offered too, so that saving does not change it. */
export function Choice({ of, name, label, edit, choices, none }) {
  const value = String(of[name] ?? "");
  return html`
    <label class="field">
      <span>${label}</span>
      <select name=${name} value=${value} onChange=${(event) => edit(changed(of, name, event.target.value))}>
        ${[...new Set(["", ...choices, value])].map((choice) => html`<option value=${choice}>${choice || none}</option>`)}
      </select>
    </label>`;
}

export const Tick = ({ name, checked, onTick, children }) => html`
  <label class="tick">
    <input type="checkbox" name=${name} checked=${checked} onChange=${(event) => onTick(event.target.checked)} />
    <span>${children}</span>
  </label>`;
