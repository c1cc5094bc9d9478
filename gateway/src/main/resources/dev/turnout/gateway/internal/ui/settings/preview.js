// The tool's definition, made by the same code that offers it to a model.

import { request } from "../api.js";
import { Card, Tag, Words } from "../parts.js";
import { html, useEffect, useState } from "../view.js";
import { fromDraft } from "./entries.js";

const TYPING_PAUSE_MS = 250;

export function Preview({ path, view, drafts }) {
  const [drafted, setDrafted] = useState({});
  const edited = Object.keys(drafts).length > 0;
  useEffect(() => {
    let wanted = true;
    const show = (outcome) => wanted && setDrafted(outcome);
    const sent = Object.fromEntries(Object.entries(drafts).map(([name, draft]) => [name, fromDraft(draft)]));
    const ask = () => request("POST", path, sent).then((tool) => show({ tool }), (error) => show({ error }));
    const timer = edited ? setTimeout(ask, TYPING_PAUSE_MS) : show({});
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [drafts, view.version]);

  const { tool: next, error } = edited ? drafted : {};
  const tool = next ?? view.tool;
  const choices = Object.entries(tool.parameters.properties.tasks.items.properties).filter(([, field]) => field.enum);
  return html`
    <${Card} id="preview" title="What the model sees" aside=${html`<${Tag} tone=${next && "warn"}>${next ? "with your edits" : "as saved"}<//>`}>
      ${error && html`<p class="alert warn">Your edits would not run yet: <${Words} text=${error.message} /></p>`}
      ${choices.map(([name, field]) => html`
        <section><h3>Each task's <code>${name}</code></h3><pre class="menu">${field.description}</pre></section>`)}
      <section><h3>The tool <code>${tool.name}</code></h3><pre>${tool.description}</pre></section>
      <details><summary>Its whole schema</summary><pre class="schema">${JSON.stringify(tool.parameters, null, 2)}</pre></details>
    <//>`;
}
