// @ts-check
// The controls that choose which receipts a page is about. Each sets a parameter of the address.

import { useAccess } from "./access.js";
import { go, here, parameter, withQuery } from "./address.js";
import { useAnswer } from "./api.js";
import { html } from "./view.js";

/** @import { Query } from "./address.js" */

const ROLLING = [
  ["1h", "Last hour"],
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
  ["all", "All time"],
];

export const INCIDENTS = [
  ["escalation", "Escalated"],
  ["failure", "Failed"],
  ["refusal", "Refused"],
  ["fallback", "Fell back"],
  ["judge_failure", "Judge failed"],
];

/** A change of filter starts at the first page again. */
export const filterBy = (/** @type {Query} */ changes) => go(here({ ...changes, before: "", page: "" }));

/** The filters that stay from page to page. */
export const keptFilters = () =>
  Object.fromEntries(["period", "since", "until", "route", "key"].map((name) => [name, parameter(name)]));

const hasDates = () => Boolean(parameter("since") || parameter("until"));

/** What the server is asked for. */
export function scope(usualPeriod = "30d") {
  const { period, ...rest } = keptFilters();
  const rolling = period || usualPeriod;
  return hasDates() || rolling === "all" ? rest : { ...rest, since: rolling };
}

/**
 * Another page, over the receipts that this one shows.
 * @param {string} page
 * @param {Query} [changes]
 */
export const within = (page, changes) =>
  withQuery(`/ui/${page}`, { ...keptFilters(), period: hasDates() ? "" : parameter("period") || "30d", ...changes });

/**
 * @param {{ name: string, label: string, options: string[][], value?: string, onPick?: (value: string) => void }} props
 *     Each option is a value and its label.
 */
export function Picker({ name, label, options, value = parameter(name), onPick = (picked) => filterBy({ [name]: picked }) }) {
  return html`
    <label class="field">
      <span>${label}</span>
      <select name=${name} value=${value} onChange=${(/** @type {FieldEvent} */ event) => onPick(event.target.value)}>
        ${options.map(([option, words]) => html`<option key=${option} value=${option}>${words}</option>`)}
      </select>
    </label>`;
}

/** Weeks start on Monday, as allowances' do. They go into the address as dates, so that a link keeps its meaning. */
function calendar(/** @type {string} */ today) {
  const [year, month, day] = today.split("-").map(Number);
  const date = (/** @type {number} */ m, /** @type {number} */ d) => new Date(Date.UTC(year, m - 1, d)).toISOString().slice(0, 10);
  const monday = day - ((new Date(today).getUTCDay() + 6) % 7);
  return [
    [`${date(month, monday)}/${date(month, monday + 6)}`, "This week"],
    [`${date(month, monday - 7)}/${date(month, monday - 1)}`, "Last week"],
    [`${date(month, 1)}/${date(month + 1, 0)}`, "This month"],
    [`${date(month - 1, 1)}/${date(month, 0)}`, "Last month"],
  ];
}

export function PeriodFilter({ usual = "30d" }) {
  const { today } = useAccess().caller;
  const named = [...ROLLING, ...calendar(today)];
  const value = hasDates() ? `${parameter("since")}/${parameter("until")}` : parameter("period") || usual;
  const custom = named.some(([each]) => each === value) ? `${today}/${today}` : value;
  function pick(/** @type {string} */ picked) {
    const [since, until] = picked.split("/");
    filterBy(until == null ? { period: picked, since: "", until: "" } : { period: "", since, until });
  }
  const date = (/** @type {string} */ name, /** @type {string} */ label) => html`
    <label class="field">
      <span>${label}</span>
      <input type="date" name=${name} value=${parameter(name).slice(0, 10)}
          onChange=${(/** @type {FieldEvent} */ { target }) => target.value >= "2000" && filterBy({ [name]: target.value })} />
    </label>`;
  return html`
    <${Picker} name="period" label="Period" value=${value} options=${[...named, [custom, "Dates…"]]} onPick=${pick} />
    ${hasDates() && [date("since", "From"), date("until", "To")]}`;
}

export function TrafficFilters() {
  const { admin } = useAccess().caller;
  const { data } = useAnswer("/api/ui/filters", 30);
  const picker = (/** @type {string} */ name, /** @type {string} */ label, /** @type {string[]} */ known = []) => {
    const names = [...new Set([...known, parameter(name)])].filter(Boolean);
    return html`<${Picker} name=${name} label=${label} options=${[["", `All ${name}s`], ...names.map((each) => [each, each])]} />`;
  };
  return html`${picker("route", "Route", data?.routes)}${admin && picker("key", "Key", data?.keys)}`;
}

/**
 * The filters that a link has set, and that have no control of their own.
 * @param {{ names: string[] }} props
 */
export const LinkedFilters = ({ names }) => names.filter(parameter).map((name) => html`
  <button key=${name} class="chip" aria-label="Stop filtering by ${name}" onClick=${() => filterBy({ [name]: "" })}>
    ${name}: ${parameter(name)} ×
  </button>`);
