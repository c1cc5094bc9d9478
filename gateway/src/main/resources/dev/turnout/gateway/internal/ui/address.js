// @ts-check
// The address bar holds the page, its filters and the open receipt, so that each can be linked to.

import { html, useLayoutEffect, useState } from "./view.js";

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** The address that is drawn. After Back, `location` has moved on before a page can object. */
let shown = new URL(location.href);

export const parameter = (/** @type {string} */ name) => shown.searchParams.get(name) ?? "";

export const pagePath = () => shown.pathname.replace(/\/$/, "");

/**
 * A path with those parameters that have a value.
 * @param {string} path
 * @param {Query} parameters
 */
export function withQuery(path, parameters) {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** This address with some parameters changed. */
export const here = (/** @type {Query} */ changes) =>
  withQuery(shown.pathname, { ...Object.fromEntries(shown.searchParams), ...changes });

/** A page with unsaved edits may object, by cancelling the event "leave". */
function mayGoTo(/** @type {URL} */ next) {
  const samePage = next.pathname === shown.pathname && (next.searchParams.get("profile") ?? "") === parameter("profile");
  return samePage || dispatchEvent(new Event("leave", { cancelable: true }));
}

function draw() {
  shown = new URL(location.href);
  dispatchEvent(new Event("moved"));
}

addEventListener("popstate", () => (mayGoTo(new URL(location.href)) ? draw() : history.pushState(null, "", shown)));

/** An open receipt has one entry in the history, which it leaves when it closes. */
export function go(/** @type {string} */ address) {
  const next = new URL(address, shown);
  if (!mayGoTo(next)) return;
  if (parameter("receipt")) history.replaceState(next.searchParams.has("receipt") ? history.state : null, "", next);
  else history.pushState({ overPage: next.searchParams.has("receipt") }, "", next);
  draw();
}

export const closeReceipt = () => (history.state?.overPage ? history.back() : go(here({ receipt: "" })));

/** Draws the component again whenever the address changes. */
export function useAddress() {
  const [, setAddress] = useState(shown);
  useLayoutEffect(() => {
    const follow = () => setAddress(shown);
    addEventListener("moved", follow);
    return () => removeEventListener("moved", follow);
  }, []);
}

/** @param {{ href: string }} props */
export function Link({ href, ...rest }) {
  const follow = (/** @type {MouseEvent} */ event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(href);
  };
  return html`<a href=${href} onClick=${follow} ...${rest} />`;
}

/** @param {{ id: string }} props */
export const ReceiptLink = ({ id, ...rest }) => html`<${Link} href=${here({ receipt: id })} ...${rest} />`;
