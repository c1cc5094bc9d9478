package dev.turnout.lab.internal.present;

import dev.turnout.wire.internal.Resources;
import java.util.List;

/** A finding as HTML, with its plots. It runs no script and asks for nothing from anywhere. */
public final class HtmlPage {
    private HtmlPage() {}

    /** One self-contained page. */
    public static String of(Finding finding) {
        return """
            <!DOCTYPE html>
            <html lang="en"><head><meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            %s
            <style>
            :root { color-scheme: light dark; }
            %s</style></head>
            <body>%s</body></html>
            """.formatted(
                        new Markup().element("title", finding.title()),
                        Resources.text(HtmlPage.class, "finding.css"),
                        article(finding));
    }

    /** An element for another page, which must load {@code finding.css}. */
    public static String article(Finding finding) {
        Markup out = new Markup().open("article", "class", "finding").element("h1", finding.title());
        if (!finding.conclusion().isEmpty()) {
            out.open("section", "class", "conclusion");
            finding.conclusion().forEach(text -> out.element("p", text));
            out.close();
        }
        for (FindingBlock block : finding.blocks()) {
            switch (block) {
                case FindingBlock.Note note -> out.element("p", note.text());
                case FindingTable table -> table(table, out);
                case BarChart bars -> Svg.draw(bars, out);
                case Chart chart -> Svg.draw(chart, out);
            }
        }
        return out.close().toString();
    }

    private static void table(FindingTable table, Markup out) {
        out.open("div", "class", "scroll").open("table").element("caption", table.title());
        List<String> headings =
                table.columns().stream().map(FindingTable.Column::heading).toList();
        if (!String.join("", headings).isEmpty()) {
            row(table, "th", headings, out);
        }
        table.rows().forEach(cells -> row(table, "td", cells, out));
        out.close().close();
    }

    private static void row(FindingTable table, String tag, List<String> cells, Markup out) {
        out.open("tr");
        for (int i = 0; i < cells.size(); i++) {
            out.element(tag, cells.get(i), "class", table.columns().get(i).figures() ? "figures" : "words");
        }
        out.close();
    }
}
