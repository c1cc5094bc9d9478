import { here, Link, parameter, ReceiptLink, withQuery } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { colourOf, counted, dollars, moment, number, spend } from "../format.js";
import { Answered, Empty, Heading, Model, Outcome, Problem, Tag, TrafficFilters } from "../parts.js";
import { html, useLayoutEffect, useRef, useState } from "../view.js";

const MOST_TURNS = 2000;
const FIRST_TRACKS = 2;

// A track's grid, in pixels. The style sheet reads these as variables.
const STOP = 68;
const RAIL = 34;

const NOTES = {
  strike: ["Strike", "warn"],
  escalation: ["Escalated", "warn"],
  fallback: ["Fallback", "warn"],
  refusal: ["Refused", "bad"],
  failure: ["Error", "bad"],
};

export default function Sessions() {
  const before = parameter("before");
  const filters = { route: parameter("route"), key: parameter("key") };
  const answer = useAnswer(withQuery("/api/ui/sessions", { ...filters, before }), 2);
  useLayoutEffect(() => void scrollTo(0, 0), [before]);
  return html`
    <${Heading} title="Sessions" about="Each conversation, turn by turn, with its running cost. The latest come first.">
      <${TrafficFilters} />
    <//>
    <${Answered} answer=${answer}>${({ sessions, next }) => html`
      ${sessions.map((each) => each.turns.length > 0 && html`
        <${Session} key=${JSON.stringify([each.key, each.session ?? each.turns[0].id])} latest=${each} />`)}
      ${sessions.length === 0 && html`
        <${Empty} title="No sessions to show">A conversation appears here with its first turn, and grows as you watch.<//>`}
      <nav class="paging" aria-label="Paging" key="paging">
        ${before && html`<${Link} class="button" href=${here({ before: "" })}>Newest<//>`}
        ${next && html`<${Link} class="button" href=${here({ before: next })}>Older sessions<//>`}
      </nav>`}
    <//>`;
}

function Session({ latest }) {
  const { session, key } = latest;
  const [depth, setDepth] = useState(0);
  const [allTracks, setAllTracks] = useState(false);
  const deeper = useAnswer(depth ? withQuery("/api/ui/session", { session, key, turns: depth }) : null, 4);
  const reset = useAction();
  const { turns, turn_count: count, known_cost_usd: cost, unpriced } = deeper.data ?? latest;
  const tracks = [...Map.groupBy(turns, (turn) => turn.agent)];
  const forget = async () =>
    (await request("POST", "/api/ui/session/reset", { session, key })).reset
      ? "Reset. Its next turn is routed as if it were the first."
      : "There was nothing to reset: no routing state is kept for this session.";
  return html`
    <section class="card session" aria-label="Session ${session ?? "without an id"}">
      <header>
        <div>
          <h2>${session ?? "A turn without a session"}</h2>
          <p>${[[...new Set(turns.map((turn) => turn.route))].join(", "), key, counted(count, "turn"), moment(turns.at(-1).time)].filter(Boolean).join(" · ")}</p>
        </div>
        <div class="actions">
          <strong>${spend(cost, unpriced)}</strong>
          ${session && html`<button onClick=${() => reset.run(forget)} title="Forget its strikes and its model. The receipts stay.">Reset</button>`}
        </div>
      </header>
      <${Outcome} of=${reset} />
      <${Problem} error=${deeper.error} />
      ${tracks.slice(0, allTracks ? undefined : FIRST_TRACKS).map(([agent, own]) => html`
        <${Track} key=${agent ?? ""} agent=${agent} turns=${own} />`)}
      <div class="actions">
        ${tracks.length > FIRST_TRACKS && html`
          <button aria-expanded=${allTracks} onClick=${() => setAllTracks(!allTracks)}>
            ${allTracks ? "Fewer agents" : counted(tracks.length - FIRST_TRACKS, "more agent")}
          </button>`}
        ${count > turns.length && (depth < MOST_TURNS
          ? html`<button onClick=${() => setDepth(Math.min(MOST_TURNS, Math.max(200, depth * 2)))}>Earlier turns</button>`
          : html`<p class="quiet">These are the latest. <code>turnout receipts</code> lists them all.</p>`)}
      </div>
    </section>`;
}

/** One agent's turns, on a rail for each model. It is one stop for Tab, and the arrow keys move along it. */
function Track({ agent, turns }) {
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
      <span>${text}</span>
    </li>`;
  return html`
    ${turn.notes.map(({ kind, text }) => note(...NOTES[kind], text))}
    ${turn.switch && note("Switch", "info", `from ${turn.switch.from} to ${turn.model}; ${cacheLost(turn.switch.cache_lost_tokens)}`)}`;
}

function cacheLost(tokens) {
  if (tokens == null) return "the cache lost is unknown";
  return tokens > 0 ? `about ${number(tokens)} cached tokens lost` : "no cache lost";
}
