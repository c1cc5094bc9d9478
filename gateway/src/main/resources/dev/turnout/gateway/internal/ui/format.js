// Figures as the terminal's reports write them. Every sum is made by the server, in decimals.

const USD = { style: "currency", currency: "USD" };
const CENTS = new Intl.NumberFormat("en-US", USD);
const SMALL = new Intl.NumberFormat("en-US", { ...USD, minimumSignificantDigits: 2, maximumSignificantDigits: 2 });
const WHOLE = new Intl.NumberFormat("en-US");
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const COLOURS = 7;
let configured = [];

/** Dollars and cents. A sum under ten cents keeps two significant digits, so that it never shows as nothing. */
export function dollars(usd) {
  if (usd == null) return "$?";
  return (usd !== 0 && Math.abs(usd) < 0.1 ? SMALL : CENTS).format(usd);
}

/** A sum of which some parts may be unknown. */
export function spend(known, unpriced) {
  if (!unpriced) return dollars(known);
  return known === 0 ? "unknown" : `at least ${dollars(known)}`;
}

/** The spend of one of a report's groups. */
export const spendOf = (group) => spend(group.counted_cost_usd, group.unpriced_calls > group.estimated_calls);

export const percent = (share) => (share == null ? "–" : `${(share * 100).toFixed(1)}%`);

export const number = (count) => WHOLE.format(count);

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const moment = (time) => MOMENT.format(new Date(time));

/** Such as "2d 3h" or "4m 12s". */
export function duration(seconds) {
  const [d, h, m, s] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  if (d > 0) return `${d}d ${h}h`;
  if (h > 0) return `${h}h ${m}m`;
  if (m > 0) return s > 0 ? `${m}m ${s}s` : `${m}m`;
  return `${s}s`;
}

/** The routes file's models, which take the colours in turn. */
export const colourFirst = (models) => (configured = models);

/** A model's colour class, which is the same at every load. */
export function colourOf(model) {
  if (model == null) return "colour-none";
  const name = model.replace(/ \(judge\)$/, "");
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 9973, 0);
  return `colour-${(configured.includes(name) ? configured.indexOf(name) : hash) % COLOURS}`;
}
