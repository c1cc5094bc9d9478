import { here, Link, parameter, withQuery } from "../address.js";
import { useAnswer } from "../api.js";
import { PeriodFilter, scope, TrafficFilters } from "../filters.js";
import { moment } from "../format.js";
import { Answered, Heading, Problem, Words } from "../parts.js";
import { html, render, useLayoutEffect, useRef } from "../view.js";

// The only markup that the page takes from the server, whose writer escapes every text and can emit no script.
const findings = window.trustedTypes?.createPolicy("finding", { createHTML: (markup) => markup });

export default function Evidence() {
  const id = parameter("result");
  const saved = useAnswer("/api/ui/evidence", 5);
  const finding = useAnswer(withQuery("/api/ui/finding", id ? { id } : scope()), id ? 0 : 5);
  const entry = (result, title, about) => html`
    <${Link} key=${result} href=${here({ result })} aria-current=${result === id ? "true" : null}>${title}<small>${about}</small><//>`;
  return html`
    <${Heading} title="Evidence" about="Whether routing pays on your own work.">
      ${!id && html`<${PeriodFilter} /><${TrafficFilters} />`}
    <//>
    <div class="evidence">
      <nav aria-label="Results">
        ${entry("", "Report", "From the receipts")}
        ${saved.data?.results.map((result) => entry(result.id, result.title, `${result.command} · ${moment(result.time)}`))}
        ${saved.data?.results.length === 0 && html`
          <p class="quiet">What <code>turnout replay</code> and <code>turnout eval</code> find is listed here too.</p>`}
        <${Problem} error=${saved.error} />
      </nav>
      <div><${Answered} answer=${finding}>${(data) => html`<${Finding} markup=${data.html} />`}<//></div>
    </div>`;
}

function Finding({ markup }) {
  const box = useRef();
  useLayoutEffect(() => {
    box.current.innerHTML = findings?.createHTML(markup) ?? markup;
    box.current.querySelector("h1").setAttribute("aria-level", "2");
    for (const paragraph of box.current.querySelectorAll("p")) {
      const text = paragraph.textContent;
      paragraph.replaceChildren();
      render(html`<${Words} text=${text} />`, paragraph);
    }
  }, [markup]);
  return html`<section class="card" ref=${box} />`;
}
