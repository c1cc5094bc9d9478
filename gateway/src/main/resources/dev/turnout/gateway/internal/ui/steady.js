// @ts-check

import { html, useRef } from "./view.js";

/**
 * A live list that keeps its order while one of its buttons is pointed at, so that a click hits what it was aimed at.
 * @template T
 * @param {{ items: T[], keyOf: (item: T) => string, children: (item: T) => unknown }} props
 */
export function SteadyList({ items, keyOf, children }) {
  const list = useRef(/** @type {HTMLElement | null} */ (null));
  const drawn = useRef(items);
  const fresh = new Map(items.map((item) => [keyOf(item), item]));
  const aiming = list.current?.querySelector("button:hover");
  drawn.current = aiming ? drawn.current.map((item) => fresh.get(keyOf(item)) ?? item) : items;
  return html`<div class="stack" ref=${list}>${drawn.current.map((item) => html`<div key=${keyOf(item)}>${children(item)}</div>`)}</div>`;
}
