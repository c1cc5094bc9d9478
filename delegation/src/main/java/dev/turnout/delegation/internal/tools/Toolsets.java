package dev.turnout.delegation.internal.tools;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which tools an agent may have, by the names that Hermes Agent gives to sets of them. Narrowing only takes away. */
public record Toolsets(List<Set<String>> restrictions, Set<String> disabled) {
    public static final Toolsets ALL = new Toolsets(List.of(), Set.of());

    private static final Set<String> FILE = Set.of("read_file", "write_file", "patch", "search_files");
    private static final Map<String, Set<String>> TOOLS = Map.of(
            "file", FILE,
            "search", Set.of("search_files"),
            "terminal", Set.of("terminal"),
            "debugging", Stream.concat(FILE.stream(), Stream.of("terminal")).collect(Collectors.toUnmodifiableSet()),
            "skills", Set.of("skills_list", "skill_view"),
            "delegation", Set.of("delegate_task"));

    /** Hermes Agent's sets for whole platforms. Its webhook's is the one without files and a terminal. */
    private static final Pattern EVERYTHING = Pattern.compile("all|\\*|coding|hermes-(?!webhook$).+");

    /** These, less whatever is in none of the named sets. No names are no restriction. */
    public Toolsets narrowedTo(List<String> names) {
        Set<String> sets = names.stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
        return sets.isEmpty() || sets.stream().anyMatch(EVERYTHING.asMatchPredicate())
                ? this
                : new Toolsets(
                        Stream.concat(restrictions.stream(), Stream.of(sets)).toList(), disabled);
    }

    public Toolsets narrowedTo(Toolsets other) {
        return new Toolsets(
                Stream.concat(restrictions.stream(), other.restrictions.stream())
                        .toList(),
                Stream.concat(disabled.stream(), other.disabled.stream()).collect(Collectors.toUnmodifiableSet()));
    }

    /** All tools but those in the named sets. */
    static Toolsets without(List<String> names) {
        // In this list, Hermes Agent's set of that name is its search of the web.
        return new Toolsets(
                List.of(),
                names.stream()
                        .map(name -> name.toLowerCase(Locale.ROOT))
                        .filter(name -> !name.equals("search"))
                        .collect(Collectors.toUnmodifiableSet()));
    }

    public boolean allows(String tool) {
        return disabled.stream()
                        .noneMatch(set -> TOOLS.getOrDefault(set, Set.of()).contains(tool))
                && restrictions.stream()
                        .allMatch(sets -> sets.stream()
                                .anyMatch(set -> set.equals(tool)
                                        || TOOLS.getOrDefault(set, Set.of()).contains(tool)));
    }

    boolean allowsServer(String server) {
        String name = server.toLowerCase(Locale.ROOT);
        return !disabled.contains(name)
                && !disabled.contains("mcp-" + name)
                && restrictions.stream().allMatch(sets -> sets.contains(name) || sets.contains("mcp-" + name));
    }
}
