// A session's turns, drawn as a track.

import { ReceiptLink } from "../address.js";
import { colourOf, dollars, number } from "../format.js";
import { NOTES } from "../notes.js";
import { Model, Tag, Words } from "../parts.js";
import { html, useLayoutEffect, useRef } from "../view.js";

// The grid, in pixels. The style sheet reads these as variables.
const STOP = 68;
const RAIL = 34;

/** One agent's turns, on a rail for each model. It is one stop for Tab, and the arrow keys move along it. */
export function Track({ agent, turns }) {
  const models = [...new Set(turns.map((turn) => turn.model))];
  const x = (i) => (i + 0.5) * STOP;
  const y = (turn) => (models.indexOf(turn.model) + 0.5) * RAIL;
  const line = useRef();
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) line.current.scrollLeft = line.current.scrollWidth;
  }, [turns.length, turns.at(-1).id]);
  function scrolled({ target }) {
    following.current = target.scrollLeft + target.clientWidth > target.scrollWidth - STOP / 2;
  }
  function move(event) {
    const stops = [...line.current.querySelectorAll("a")];
    const at = stops.indexOf(event.target);
    const next = stops[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: stops.length - 1 }[event.key]];
    if (next) event.preventDefault();
    next?.focus();
  }
  return html`
    <div class="track" style=${{ "--stop": `${STOP}px`, "--rail": `${RAIL}px`, "--rails": models.length, "--stops": turns.length }}>
      ${agent && html`<h3>Agent ${agent}</h3>`}
      <ul class="rails">${models.map((model) => html`<li title=${model}><${Model} name=${model} /></li>`)}<li>${agent ? "Session so far" : "Running cost"}</li></ul>
      <div class="line" ref=${line} onScroll=${scrolled} onKeyDown=${move}>
        <svg width=${turns.length * STOP} height=${models.length * RAIL} aria-hidden="true">
          ${turns.slice(1).map((turn, i) => html`
            <path class=${colourOf(turn.model)} d="M${x(i)} ${y(turns[i])}C${x(i + 0.6)} ${y(turns[i])} ${x(i + 0.4)} ${y(turn)} ${x(i + 1)} ${y(turn)}" />`)}
        </svg>
        ${turns.map((turn) => html`<${Stop} key=${turn.id} turn=${turn} top=${y(turn)} entry=${turn === turns.at(-1)} />`)}
      </div>
      <ol class="notes">${turns.map((turn) => html`<${Notes} key=${turn.id} turn=${turn} />`)}</ol>
    </div>`;
}

function Stop({ turn, top, entry }) {
  const marks = turn.notes.map((note) => NOTES[note.kind]);
  const tone = turn.outcome === "answered" ? marks[0]?.[1] : "bad";
  const words = [`Turn ${turn.number}`, turn.model, turn.outcome, dollars(turn.cost_usd), ...marks.map(([word]) => word)];
  const label = words.filter(Boolean).join(", ");
  return html`
    <${ReceiptLink} id=${turn.id} class="stop ${colourOf(turn.model)}" tabindex=${entry ? 0 : -1} title=${label} aria-label=${label}>
      <b class=${tone} style=${{ top }}>${turn.number}</b>
      <span>${dollars(turn.running_usd)}${turn.cost_usd == null && "+?"}</span>
    <//>`;
}

function Notes({ turn }) {
  const note = (word, tone, text) => html`
    <li>
      <${ReceiptLink} id=${turn.id} tabindex="-1">Turn ${turn.number}<//>
      <${Tag} tone=${tone}>${word}<//>
      <span><${Words} text=${text} /></span>
    </li>`;
  return html`
    ${turn.notes.map(({ kind, text }) => note(...NOTES[kind], text))}
    ${turn.switch && note("Switch", "info", `from ${turn.switch.from} to ${turn.model}; ${cacheLost(turn.switch.cache_lost_tokens)}`)}
    ${turn.reset_after && note("Reset", "info", "after this turn, its strikes and its model were forgotten")}`;
}

function cacheLost(tokens) {
  if (tokens == null) return "the cache lost is unknown";
  return tokens > 0 ? `about ${number(tokens)} cached tokens lost` : "no cache lost";
}
