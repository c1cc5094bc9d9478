// @ts-check

import { Link, parameter, ReceiptLink, withQuery } from "../address.js";
import { request, useAction, useAnswer } from "../api.js";
import { filterBy, INCIDENTS, keptFilters, LinkedFilters, PeriodFilter, Picker, scope, TrafficFilters } from "../filters.js";
import { counted, moment, spend } from "../format.js";
import { ReceiptTable, SessionLink } from "../notes.js";
import { Answered, Card, Empty, Heading, Outcome, Paging, Problem, Tag } from "../parts.js";
import { SteadyList } from "../steady.js";
import { html, useLayoutEffect, useState } from "../view.js";
import { Track } from "./track.js";

/**
 * @import { Row } from "../notes.js"
 * @typedef {{ session: string, key: string | null, turns: Row[], turn_count: number, known_cost_usd: number,
 *     unpriced: boolean, earlier_escalation?: Row }} Conversation
 * @typedef {{ sessions: Conversation[], single_turns?: Row[], next?: object }} Page
 */

const MOST_TURNS = 2000;
const FIRST_TRACKS = 2;
const ASKED = ["search", "incident", "model", "option", "order", "before", "page"];

export default function Sessions() {
  return parameter("session") ? html`<${OneSession} />` : html`<${SessionList} />`;
}

function OneSession() {
  const answer = useAnswer(withQuery("/api/ui/session", { session: parameter("session"), key: parameter("key") }), 2);
  return html`
    <${Heading} title="Session"><${Link} class="button" href="/ui/sessions">All sessions<//><//>
    <${Answered} answer=${answer}>${(/** @type {Conversation} */ found) => found.turns.length > 0
      ? html`<${Session} key=${found.session} latest=${found} />`
      : html`<${Empty} title="No such session">It is another key's, or <code>retention_days</code> has deleted its receipts.<//>`}
    <//>`;
}

function SessionList() {
  const asked = Object.fromEntries(ASKED.map((name) => [name, parameter(name)]));
  const answer = useAnswer(withQuery("/api/ui/sessions", { ...scope("all"), ...asked }), 2);
  useLayoutEffect(() => scrollTo(0, 0), [asked.before, asked.page]);
  return html`
    <${Heading} title="Sessions" about="Each conversation, turn by turn, with its running cost.">
      <label class="field">
        <span>Session id</span>
        <input type="search" name="search" defaultValue=${asked.search} key=${asked.search}
            onChange=${(/** @type {FieldEvent} */ event) => filterBy({ search: event.target.value.trim() })} />
      </label>
      <${Picker} name="incident" label="Show" options=${[["", "All"], ...INCIDENTS]} />
      <${Picker} name="order" label="First" options=${[["", "Latest"], ["dearest", "Dearest"]]} />
      <${PeriodFilter} usual="all" /><${TrafficFilters} /><${LinkedFilters} names=${["model", "option"]} />
    <//>
    <${Answered} answer=${answer}>${(/** @type {Page} */ { sessions, single_turns: singles = [], next }) => html`
      <${SteadyList} items=${sessions.filter((each) => each.turns.length > 0)}
          keyOf=${(/** @type {Conversation} */ each) => JSON.stringify([each.key, each.session])}>
        ${(/** @type {Conversation} */ each) => html`<${Session} latest=${each} />`}
      <//>
      ${sessions.length + singles.length === 0 && html`
        <${Empty} title="No sessions to show">A conversation appears here with its first turn, and grows as you watch.<//>`}
      <${Paging} key="paging" noun="sessions" next=${next} />
      ${singles.length > 0 && html`
        <${Card} id="single-turns" title="Single turns" about="The latest calls that stand alone."
            aside=${html`<${Link} class="button" href=${withQuery("/ui/receipts", keptFilters())}>All receipts<//>`}>
          <${ReceiptTable} label="Single turns" rows=${singles} />
        <//>`}`}
    <//>`;
}

/** @param {{ latest: Conversation }} props */
function Session({ latest }) {
  const { session, key } = latest;
  const [depth, setDepth] = useState(0);
  const [allTracks, setAllTracks] = useState(false);
  const deeper = useAnswer(depth ? withQuery("/api/ui/session", { session, key, turns: depth }) : null, 4);
  const reset = useAction();
  /** @type {Conversation} */
  const { turns, turn_count: count, known_cost_usd: cost, unpriced, earlier_escalation: escalation } = deeper.data ?? latest;
  const last = turns[turns.length - 1];
  const tracks = [...Map.groupBy(turns, (turn) => turn.agent)];
  useLayoutEffect(reset.clear, [last.id]);
  const forget = async () =>
    (await request("POST", "/api/ui/session/reset", { session, key })).reset
      ? "Reset. Its next turn is routed as if it were the first."
      : "There was nothing to reset: no routing state is kept for this session.";
  const about = [[...new Set(turns.map((turn) => turn.route))].join(", "), key, counted(count, "turn"), moment(last.time)];
  return html`
    <section class="card session" aria-label="Session ${session}">
      <header>
        <div><h2><${SessionLink} session=${session} owner=${key} /></h2><p>${about.filter(Boolean).join(" · ")}</p></div>
        <div class="actions">
          <strong>${spend(cost, unpriced)}</strong>
          <button onClick=${() => reset.run(forget)} title="Forget its strikes and its model. The receipts stay.">Reset</button>
        </div>
      </header>
      <${Outcome} of=${reset} />
      <${Problem} error=${deeper.error} />
      ${escalation && html`
        <p class="earlier">
          <${ReceiptLink} id=${escalation.id}>${moment(escalation.time)}<//> <${Tag} tone="warn">Escalated<//>${" "}
          ${escalation.notes.find((note) => note.kind === "escalation")?.text}
        </p>`}
      ${tracks.slice(0, allTracks ? undefined : FIRST_TRACKS).map(([agent, own]) => html`
        <${Track} key=${agent ?? ""} agent=${agent} turns=${own} />`)}
      <div class="actions">
        ${tracks.length > FIRST_TRACKS && html`
          <button aria-expanded=${allTracks} onClick=${() => setAllTracks(!allTracks)}>
            ${allTracks ? "Fewer agents" : counted(tracks.length - FIRST_TRACKS, "more agent")}
          </button>`}
        ${count > turns.length && (depth < MOST_TURNS
          ? html`<button onClick=${() => setDepth(Math.min(MOST_TURNS, Math.max(200, depth * 2)))}>Earlier turns</button>`
          : html`<${Link} class="button" href=${withQuery("/ui/receipts", { session, key })}>All its receipts<//>`)}
      </div>
    </section>`;
}
