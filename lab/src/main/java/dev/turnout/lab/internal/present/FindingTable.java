package dev.turnout.lab.internal.present;

import java.util.List;

/** Rows of text that is ready to show: see {@link Figures}. */
public record FindingTable(String title, List<Column> columns, List<List<String>> rows) implements FindingBlock {
    public FindingTable {
        for (List<String> row : rows) {
            if (row.size() != columns.size()) {
                throw new IllegalArgumentException(row + " does not fit the columns " + columns);
            }
        }
    }

    /** A column of figures is set flush right. */
    public record Column(String heading, boolean figures) {}

    public static Column words(String heading) {
        return new Column(heading, false);
    }

    public static Column figures(String heading) {
        return new Column(heading, true);
    }
}
