// Each section has a draft, and is saved by itself. The preview follows all the drafts together.

import { useAccess } from "../access.js";
import { parameter, withQuery } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { Picker } from "../filters.js";
import { Answered, Card, Heading, Problem, Words } from "../parts.js";
import { html, useEffect, useState } from "../view.js";
import { DefaultModel, entriesOf, Limits, Modes, ProfileRoutes } from "./editors.js";
import { fromDraft, toDraft, withSavedIds } from "./entries.js";
import { Ladder } from "./ladder.js";
import { ModelRoutes } from "./model-routes.js";
import { Preview } from "./preview.js";

const PATHS = {
  backend: "backend",
  model_map: "backends/model_map",
  profile_routes: "backends/profile_routes",
  default_model: "default_model",
  ladder: "ladder",
  limits: "limits",
};

const api = (path) => withQuery(`/api/delegation/${path}`, { profile: parameter("profile") });

export default function Settings() {
  const answer = useAnswer(api("routing"));
  const view = answer.data;
  return html`
    <${Heading} title="Delegation settings" about=${view && html`Saved in <code>${view.file}</code>, and used from the next delegation on.`}>
      ${view?.profiles.length > 1 && html`
        <${Picker} name="profile" label="Profile" value=${view.profile} options=${view.profiles.map(({ name }) => [name, name])} />`}
    <//>
    <${Answered} answer=${answer}>${() => html`<${Editor} key=${view.profile} first=${view} />`}<//>`;
}

function Editor({ first }) {
  const [view, setView] = useState(first);
  const [drafts, setDrafts] = useState({});
  const enabling = useAction();
  useLeaveGuard(Object.keys(drafts).length > 0);

  const drop = (name) => setDrafts(({ [name]: _dropped, ...rest }) => rest);
  async function put(path, body) {
    const next = await request("PUT", api(path), body, { "if-match": `"${view.version}"` });
    setView(next);
    return next;
  }
  function section(name, saved = toDraft(view[name])) {
    return {
      name,
      value: drafts[name] ?? saved,
      edited: name in drafts,
      edit: (value) => JSON.stringify(value) === JSON.stringify(saved) ? drop(name) : setDrafts((last) => ({ ...last, [name]: value })),
      discard: () => drop(name),
      async save() {
        const sent = drafts[name];
        const next = await put(PATHS[name], name === "backend" ? { backend: sent } : fromDraft(sent));
        // What was typed while it was being saved stays a draft.
        setDrafts(({ [name]: draft = sent, ...rest }) => {
          const renamed = withSavedIds(draft, sent, next[name]);
          return draft === sent ? rest : { ...rest, [name]: renamed };
        });
      },
      async reload() {
        setView(await request("GET", api("routing")));
        setDrafts({});
      },
    };
  }
  const mode = section("backend", view.configured);
  const editor = (View, name, title, about) => html`
    <${Section} section=${section(name)} title=${title} about=${about}>
      <${View} view=${view} mode=${mode.value} ...${section(name)} />
    <//>`;
  return html`
    ${view.blocked_reason && html`<p id="blocked" class="alert bad" role="alert"><${Words} text=${view.blocked_reason} /></p>`}
    ${view.warnings.map((warning) => html`<p class="alert warn"><${Words} text=${warning} /></p>`)}
    <div class="settings">
      <div class="stack">
        <${Section} section=${mode} title="Mode" about="How a delegated task gets its model.">
          <${Modes} view=${view} ...${mode} />
          ${!view.plugin_enabled && html`
            <div><button type="button" onClick=${() => enabling.run(async () => void (await put("plugin")))}>Enable the plugin advanced-delegation</button></div>`}
          <${Problem} error=${enabling.error} />
        <//>
        ${editor(ModelRoutes, "model_map", "Model routes", "The agent sees each name and description, and nothing else.")}
        ${editor(ProfileRoutes, "profile_routes", "Profile routes", "A task takes its profile's model, keys, skills and terminal.")}
        <${Section} section=${section("ladder")} title="Ladder" about="A task with a check starts on the first rung, and climbs when the check fails.">
          <${Ladder} names=${entriesOf(view).map((entry) => entry.name)} ...${section("ladder")} />
        <//>
        ${editor(DefaultModel, "default_model", "Default model", "Left empty, a task runs on its parent's model.")}
        ${editor(Limits, "limits", "Limits", "They hold in every mode. An empty field takes the value in grey.")}
      </div>
      <${Preview} path=${api("preview")} view=${view} drafts=${drafts} />
    </div>`;
}

/** A browser cannot point at an invalid field that is folded away. */
const unfold = ({ target }) => target.closest("details")?.setAttribute("open", "");

function Section({ section, title, about, children }) {
  const { unlocked } = useAccess();
  const saving = useAction();
  function save(event) {
    event.preventDefault();
    if (section.edited) saving.run(() => unlocked(() => section.save().then(() => "Saved.")));
  }
  function discard() {
    section.discard();
    saving.clear();
  }
  return html`
    <${Card} id=${section.name} title=${title} about=${about}>
      <form class="stack" onSubmit=${save} onInvalidCapture=${unfold} autocomplete="off">
        ${children}
        <${Problem} error=${saving.error}>
          ${saving.error?.code === "config_changed" && html`
            <button type="button" onClick=${() => saving.run(section.reload)}>Read the file again, and drop my edits</button>`}
        <//>
        <div class="actions saving">
          <button class="primary" aria-disabled=${!section.edited}>Save</button>
          ${section.edited && html`<button type="button" onClick=${discard}>Discard</button>`}
          <p class="done" role="status">${!section.edited && saving.done}</p>
        </div>
      </form>
    <//>`;
}

function useLeaveGuard(edited) {
  useEffect(() => {
    if (!edited) return undefined;
    const guarding = new AbortController();
    const { signal } = guarding;
    addEventListener("beforeunload", (event) => event.preventDefault(), { signal });
    addEventListener("leave", (event) => confirm("Leave without saving your edits?") || event.preventDefault(), { signal });
    return () => guarding.abort();
  }, [edited]);
}
