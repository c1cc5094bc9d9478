// The address bar holds the page, its filters and the open receipt, so that each can be linked to.

import { html, useLayoutEffect, useState } from "./view.js";

export const parameter = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** A path with those parameters that have a value. */
export function withQuery(path, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

/** This address with some parameters changed. */
export function here(changes) {
  return withQuery(location.pathname, { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes });
}

/** A page with unsaved edits may object, by cancelling the event "leave". */
export function go(address) {
  const next = new URL(address, location);
  const samePage = next.pathname === location.pathname && (next.searchParams.get("profile") ?? "") === parameter("profile");
  if (samePage || dispatchEvent(new Event("leave", { cancelable: true }))) {
    history.pushState(null, "", address);
    dispatchEvent(new Event("popstate"));
  }
}

/** Draws the component again whenever the address changes. */
export function useAddress() {
  const [, setAddress] = useState(location.href);
  useLayoutEffect(() => {
    const follow = () => setAddress(location.href);
    addEventListener("popstate", follow);
    return () => removeEventListener("popstate", follow);
  }, []);
}

export function Link({ href, ...rest }) {
  const follow = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(href);
  };
  return html`<a href=${href} onClick=${follow} ...${rest} />`;
}

export const ReceiptLink = ({ id, ...rest }) => html`<${Link} href=${here({ receipt: id })} ...${rest} />`;
