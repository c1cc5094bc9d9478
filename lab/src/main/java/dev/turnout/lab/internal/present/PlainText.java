package dev.turnout.lab.internal.present;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A finding on a terminal: its tables and notes, and the conclusion last, where the eye rests. */
public final class PlainText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+");
    private static final int PARAGRAPH_WIDTH = 100;

    private PlainText() {}

    public static String of(Finding finding) {
        List<String> parts = new ArrayList<>(List.of(inert(finding.title()) + "\n"));
        for (FindingBlock block : finding.blocks()) {
            if (block instanceof FindingBlock.Note note) {
                parts.add(paragraph(note.text()));
            } else if (block instanceof FindingTable table) {
                parts.add(of(table));
            }
        }
        finding.conclusion().forEach(text -> parts.add(paragraph(text)));
        return String.join("\n", parts);
    }

    public static String of(FindingTable table) {
        List<List<String>> lines = new ArrayList<>();
        if (table.columns().stream().anyMatch(column -> !column.heading().isEmpty())) {
            lines.add(table.columns().stream()
                    .map(column -> inert(column.heading()))
                    .toList());
        }
        table.rows().forEach(row -> lines.add(row.stream().map(PlainText::inert).toList()));
        int[] widths = new int[table.columns().size()];
        for (List<String> line : lines) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], width(line.get(i)));
            }
        }
        StringBuilder out = new StringBuilder(table.title().isEmpty() ? "" : inert(table.title()) + "\n");
        for (List<String> line : lines) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < widths.length; i++) {
                String cell = line.get(i);
                String padding = " ".repeat(widths[i] - width(cell));
                text.append("  ").append(table.columns().get(i).figures() ? padding + cell : cell + padding);
            }
            out.append(text.toString().stripTrailing()).append('\n');
        }
        return out.toString();
    }

    /** Text from a client or a model, on one line and unable to steer the terminal. */
    public static String inert(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }

    private static String paragraph(String text) {
        StringBuilder out = new StringBuilder();
        int column = 0;
        for (String word : inert(text).split(" ", -1)) {
            if (column > 0) {
                boolean fits = column + 1 + word.length() <= PARAGRAPH_WIDTH;
                out.append(fits ? ' ' : '\n');
                column = fits ? column + 1 : 0;
            }
            out.append(word);
            column += word.length();
        }
        return out.append('\n').toString();
    }
}
