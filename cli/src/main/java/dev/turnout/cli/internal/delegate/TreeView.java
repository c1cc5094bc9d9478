package dev.turnout.cli.internal.delegate;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.wire.internal.Texts;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Children as lines of text that are safe to print. */
public final class TreeView {
    private TreeView() {}

    /** Each child under its parent, and then a line of totals. Past the most lines, running children are shown first. */
    public static List<String> lines(List<Subagent> children, Instant now, int mostLines) {
        Map<String, Subagent> byId = children.stream().collect(Collectors.toMap(Subagent::id, child -> child));
        Map<String, List<Subagent>> byParent = children.stream()
                .collect(Collectors.groupingBy(
                        child -> byId.containsKey(child.parentId()) ? Objects.requireNonNull(child.parentId()) : ""));
        Set<Subagent> shown = children.stream()
                .sorted(Comparator.comparing(child -> !child.running()))
                .limit(mostLines - 1L)
                .collect(Collectors.toSet());
        List<String> lines = new ArrayList<>();
        walk(byParent, "", "", (branch, child) -> {
            if (shown.contains(child)) {
                lines.add(branch + line(child, now));
            }
        });
        int hidden = children.size() - shown.size();
        lines.add(totals(children) + (hidden == 0 ? "" : " (" + hidden + " not shown)"));
        return lines;
    }

    /** One child: its state, where it runs, its time and cost, and what it is doing or was to do. */
    public static String line(Subagent child, Instant now) {
        String place =
                Stream.of(child.label(), child.model()).filter(Objects::nonNull).collect(Collectors.joining(": "));
        return TerminalText.inert("%s %-11s %-22s %3ds %8s  %s"
                .formatted(
                        child.id(),
                        child.status(),
                        place.isEmpty() ? "-" : place,
                        child.elapsed(now).toSeconds(),
                        TerminalText.dollars(child.costUsd()),
                        Texts.line(child.running() ? child.activity() + " | " + child.goal() : child.goal(), 100)));
    }

    /** Such as {@code 2 running, 6 completed; $0.0310}. */
    public static String totals(List<Subagent> children) {
        String states = children.stream()
                .collect(Collectors.groupingBy(Subagent::status, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(state -> state.getValue() + " " + state.getKey())
                .collect(Collectors.joining(", "));
        BigDecimal known = children.stream()
                .map(Subagent::costUsd)
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
        long unknown =
                children.stream().filter(child -> child.costUsd() == null).count();
        String cost = unknown == children.size()
                ? "cost unknown"
                : TerminalText.dollars(known) + (unknown == 0 ? "" : ", and " + unknown + " of unknown cost");
        return children.isEmpty() ? "no children" : states + "; " + cost;
    }

    private static void walk(
            Map<String, List<Subagent>> byParent, String parent, String indent, BiConsumer<String, Subagent> exchange) {
        List<Subagent> siblings = byParent.getOrDefault(parent, List.of());
        for (int i = 0; i < siblings.size(); i++) {
            boolean last = i == siblings.size() - 1;
            exchange.accept(indent + (last ? "`- " : "|- "), siblings.get(i));
            walk(byParent, siblings.get(i).id(), indent + (last ? "   " : "|  "), exchange);
        }
    }
}
