// The frame around every page.

import { KeyForm, useAccess, WithAccess } from "./access.js";
import { Link, parameter, useAddress, withQuery } from "./address.js";
import { Delegations } from "./pages/delegations.js";
import { Evidence } from "./pages/evidence.js";
import { Overview } from "./pages/overview.js";
import { Sessions } from "./pages/sessions.js";
import { Usage } from "./pages/usage.js";
import { Card, Heading } from "./parts.js";
import { Receipt } from "./receipt.js";
import { Settings } from "./settings/page.js";
import { html, render, useEffect, useRef } from "./view.js";

const PAGES = [
  { path: "/ui", title: "Overview", view: Overview, needs: "admin", icon: "M4 16V9m6 7V4m6 12v-4" },
  { path: "/ui/sessions", title: "Sessions", view: Sessions, needs: "admin", icon: "M2 14h16M5 14c5 0 4-8 9-8h4" },
  { path: "/ui/delegations", title: "Delegations", view: Delegations, needs: "admin", icon: "M3 4h8M6 4v12h11M6 10h11" },
  { path: "/ui/usage", title: "Usage", view: Usage, icon: "M4.2 16a7.5 7.5 0 1 1 11.6 0M10 12l3-4" },
  { path: "/ui/evidence", title: "Evidence", view: Evidence, needs: "admin", icon: "M3 3v14h14M6.5 13l3-4 3 2 4-6" },
  { path: "/ui/settings", title: "Delegation settings", view: Settings, needs: "may_change_settings", icon: "M3 6h14M3 14h14M7 3.5v5m6 3v5" },
];

function App() {
  useAddress();
  const { caller, signedIn, signOut } = useAccess();
  const page = PAGES.find(({ path }) => path === location.pathname.replace(/\/$/, ""));
  const needs = page.needs ?? (caller.stranger || caller.key ? null : "admin");
  const admitted = !caller.stranger && (!needs || caller[needs]);
  const shown = useRef(page);
  const toContent = () => document.querySelector("main h1").focus();
  useEffect(() => {
    document.title = `${page.title} · Turnout`;
    if (shown.current !== page) toContent();
    shown.current = page;
  }, [page]);
  const filters = { period: parameter("period"), route: parameter("route"), key: parameter("key") };
  return html`
    <button class="skip" onClick=${toContent}>Skip to the page</button>
    <aside>
      <p class="brand"><img src="/ui/icon.svg" alt="" width="28" height="28" />Turnout</p>
      <nav aria-label="Pages">
        ${PAGES.map((each) => html`
          <${Link} href=${withQuery(each.path, filters)} aria-current=${each === page ? "page" : null}>
            <svg viewBox="0 0 20 20" aria-hidden="true"><path d=${each.icon} /></svg>${each.title}
          <//>`)}
      </nav>
      ${signedIn && html`
        <p class="caller"><span>${caller.key ?? "Unlocked"}</span><button onClick=${signOut}>Sign out</button></p>`}
    </aside>
    <main class="stack">
      ${admitted
        ? html`<${page.view} />`
        : html`
          <${Heading} title=${page.title} />
          <${Card} id="locked" title="This page is locked"><${KeyForm} needs=${needs} /><//>`}
    </main>
    ${caller.admin && parameter("receipt") && html`<${Receipt} id=${parameter("receipt")} />`}`;
}

render(html`<${WithAccess}><${App} /><//>`, document.getElementById("app"));
