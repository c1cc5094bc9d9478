// The editors of the mode, the profile routes, the default model and the limits.

import { Tag, Words } from "../parts.js";
import { html } from "../view.js";
import { marked, newEntry } from "./entries.js";
import { Amount, Choice, Secret, Text, Tick } from "./fields.js";

const LISTS = { model_map: "options", profile_routes: "profiles" };

const LIMITS = [
  ["max_concurrent_children", "Tasks at once", { min: 1 }],
  ["max_iterations", "Turns for each task", { min: 1 }],
  ["max_spawn_depth", "Levels of delegation", { min: 1 }],
  ["child_timeout_seconds", "Idle seconds (0 for no limit)"],
  ["oneshot_max_children", "Tasks in a one-shot run (0 for any)"],
  ["max_cost_usd", "Dollars for a whole tree", { step: "any" }],
];

const SWITCHES = [
  ["orchestrator_enabled", "Children may delegate in turn, within those levels"],
  ["worktree_isolation", "Each child works in a git worktree of its own"],
];

export function Modes({ view, value, edit }) {
  const obstacle = ({ name, reason }) =>
    reason ?? (name in LISTS && view[name][LISTS[name]].length === 0 ? "Save an entry below first." : null);
  return html`
    <div class="modes" role="radiogroup" aria-label="Mode">
      ${view.backends.map((backend) => html`
        <label key=${backend.name}>
          <input type="radio" name="backend" value=${backend.name} checked=${backend.name === value}
              disabled=${Boolean(obstacle(backend))} onChange=${() => edit(backend.name)} />
          <b>${backend.label} ${backend.name === view.configured && html`<${Tag}>saved<//>`}</b>
          <small>${backend.description}</small>
          ${obstacle(backend) && html`<small class="obstacle"><${Words} text=${obstacle(backend)} /></small>`}
        </label>`)}
    </div>`;
}

/** The saved mode's entries. */
export const entriesOf = (view) => view[view.configured]?.[LISTS[view.configured]] ?? [];

export const Inactive = ({ view, name }) => view.configured !== name && view[name][LISTS[name]].length > 0 && html`
  <p class="alert warn">These are inactive until you choose and save the mode “${view.backends.find((each) => each.name === name).label}”.</p>`;

/** The default is a mark on its entry, and so follows it through any change of name. */
export function DefaultEntry({ entries, edit }) {
  const choose = ({ default: name }) => edit(entries.map((entry) => marked(entry, name != null && entry.name === name)));
  return entries.length > 0 && html`
    <div class="fields">
      <${Choice} of=${{ default: entries.find((entry) => entry._default)?.name }} edit=${choose} name="default"
          label="When a task names none" none="the parent's model" choices=${entries.map((entry) => entry.name).filter(Boolean)} />
    </div>`;
}

export function ProfileRoutes({ view, value, edit }) {
  const listed = value.profiles;
  const missing = listed
    .filter(({ name }) => !view.profiles.some((profile) => profile.name === name))
    .map(({ name }) => ({ name, error: "There is no such profile any more." }));
  const list = (profiles) => edit({ profiles });
  function row({ name, model, provider, error, problem }) {
    const entry = listed.find((each) => each.name === name);
    return html`
      <li key=${name}>
        <${Tick} name=${name} checked=${Boolean(entry)}
            onTick=${(on) => list(on ? [...listed, view.profile_routes.profiles.find((each) => each.name === name) ?? newEntry({ name })] : listed.filter((each) => each !== entry))}>
          <b>${name}</b><small>${error ?? ([model, provider].filter(Boolean).join(" at ") || "no model set")}</small>
        <//>
        ${entry && html`
          <${Text} of=${entry} name="description" label="When to choose it" spellcheck
              edit=${(next) => list(listed.map((each) => (each === entry ? next : each)))} />`}
        ${entry && problem && html`<p class="alert warn">From here, its tasks would be refused: <${Words} text=${problem} /></p>`}
      </li>`;
  }
  return html`
    <${Inactive} view=${view} name="profile_routes" />
    <p class="alert warn">${view.profile_warning}</p>
    <ul class="profiles">${[...view.profiles, ...missing].map(row)}</ul>
    <p class="quiet"><code>turnout profile create NAME</code> makes another.</p>
    <${DefaultEntry} entries=${listed} edit=${list} />`;
}

export function DefaultModel({ view, mode, value, edit }) {
  const field = { of: value, edit };
  return html`
    ${mode !== "default" && html`<p class="quiet">Inactive: it is used only in the mode “${view.backends[0].label}”.</p>`}
    <fieldset class="fields" disabled=${mode !== "default"}>
      <${Text} ...${field} name="model" label="Model" />
      <${Text} ...${field} name="provider" label="Provider" hints=${view.choices.provider} />
      <${Text} ...${field} name="base_url" label="Or base URL" />
      <${Secret} ...${field} />
      <${Text} ...${field} name="route" label="Or a route of the routes file" hints=${view.choices.route} />
    </fieldset>`;
}

export const Limits = ({ view, value, edit }) => html`
  <div class="fields">
    ${LIMITS.map(([name, label, rules]) => html`
      <${Amount} of=${value} edit=${edit} name=${name} label=${label} placeholder=${view.limit_defaults[name] ?? "no limit"} ...${rules} />`)}
  </div>
  ${SWITCHES.map(([name, label]) => html`
    <${Tick} name=${name} checked=${value[name] ?? view.limit_defaults[name]} onTick=${(on) => edit({ ...value, [name]: on })}>${label}<//>`)}`;
