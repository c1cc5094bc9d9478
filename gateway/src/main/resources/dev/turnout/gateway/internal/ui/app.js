// The frame around every page.

import { KeyForm, useAccess, WithAccess } from "./access.js";
import { Link, pagePath, parameter, useAddress, withQuery } from "./address.js";
import { keptFilters } from "./filters.js";
import { Card, Heading } from "./parts.js";
import { html, render, useLayoutEffect, useRef, useState } from "./view.js";

const PAGES = [
  { path: "/ui", title: "Overview", module: "./pages/overview.js", icon: "M4 16V9m6 7V4m6 12v-4" },
  { path: "/ui/costs", title: "Costs", module: "./pages/costs.js", icon: "M4 5h12M4 10h8M4 15h4" },
  { path: "/ui/sessions", title: "Sessions", module: "./pages/sessions.js", icon: "M2 14h16M5 14c5 0 4-8 9-8h4" },
  { path: "/ui/receipts", title: "Receipts", module: "./pages/receipts.js", icon: "M5 3h10v14l-2.5-2-2.5 2-2.5-2L5 17zM8 7h4m-4 3h4" },
  { path: "/ui/delegations", title: "Delegations", module: "./pages/delegations.js", needs: "admin", icon: "M3 4h8M6 4v12h11M6 10h11" },
  { path: "/ui/usage", title: "Usage", module: "./pages/usage.js", icon: "M4.2 16a7.5 7.5 0 1 1 11.6 0M10 12l3-4" },
  { path: "/ui/keys", title: "Keys", module: "./pages/keys.js", needs: "may_change_settings", icon: "M9 10a3 3 0 1 0 0 .1M9 10h8v3m-3-3v2" },
  { path: "/ui/evidence", title: "Evidence", module: "./pages/evidence.js", needs: "admin", icon: "M3 3v14h14M6.5 13l3-4 3 2 4-6" },
  { path: "/ui/settings", title: "Delegation settings", module: "./settings/page.js", needs: "may_change_settings", icon: "M3 6h14M3 14h14M7 3.5v5m6 3v5" },
];

const NO_PAGE = { title: "No such page" };

/** The default export of a module, or of the one before until that has loaded. */
function useModule(path) {
  const [loaded, setLoaded] = useState();
  useLayoutEffect(() => {
    let wanted = true;
    (path ? import(path) : Promise.resolve({ default: NoPage }))
      .then((module) => module.default, () => Unreachable)
      .then((View) => wanted && setLoaded({ page: PAGES.find((page) => page.module === path) ?? NO_PAGE, View }));
    return () => (wanted = false);
  }, [path]);
  return loaded;
}

function App() {
  useAddress();
  const loaded = useModule(PAGES.find(({ path }) => path === pagePath())?.module);
  return html`<${WithAccess}>${loaded && html`<${Frame} ...${loaded} />`}<//>`;
}

function OpenReceipt() {
  const loaded = useModule("./receipt.js");
  return loaded && html`<${loaded.View} id=${parameter("receipt")} />`;
}

const NoPage = () => html`<${Heading} title=${NO_PAGE.title} about="Check the address, or choose a page from the menu." />`;

const Unreachable = () =>
  html`<${Heading} title="Turnout does not answer" about="Start it again, and reload this page." />`;

function Frame({ page, View }) {
  const { caller, signedIn, signOut } = useAccess();
  const needs = page.needs ?? (caller.stranger || caller.key ? null : "admin");
  const admitted = !caller.stranger && (!needs || caller[needs]);
  const shown = useRef(page);
  const toContent = () => document.querySelector("main h1").focus();
  useLayoutEffect(() => {
    document.title = `${page.title} · Turnout`;
    if (shown.current !== page) toContent();
    shown.current = page;
  }, [page]);
  return html`
    <button class="skip" onClick=${toContent}>Skip to the page</button>
    <aside>
      <p class="brand"><img src="/ui/icon.svg" alt="" width="28" height="28" />Turnout</p>
      <nav aria-label="Pages">
        ${PAGES.map((each) => html`
          <${Link} href=${withQuery(each.path, keptFilters())} aria-current=${each === page ? "page" : null}>
            <svg viewBox="0 0 20 20" aria-hidden="true"><path d=${each.icon} /></svg>${each.title}
          <//>`)}
      </nav>
      ${signedIn && html`
        <p class="caller"><span>${caller.key ?? "Unlocked"}</span><button onClick=${signOut}>Sign out</button></p>`}
    </aside>
    <main class="stack">
      ${admitted
        ? html`<${View} />`
        : html`
          <${Heading} title=${page.title} />
          <${Card} id="locked" title="This page is locked"><${KeyForm} needs=${needs} /><//>`}
    </main>
    ${admitted && parameter("receipt") && html`<${OpenReceipt} />`}`;
}

render(html`<${App} />`, document.getElementById("app"));
