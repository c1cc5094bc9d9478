package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.io.TextFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a {@code .env} file. Nothing in it is expanded or run. */
public final class DotEnv {
    private static final Pattern ASSIGNMENT = Pattern.compile("(?s)(?:export\\s++)?([A-Za-z_][\\w.]*+)\\s*+=(.*)");
    private static final Pattern COMMENT = Pattern.compile("\\s#");

    private DotEnv() {}

    /** An environment with the variables of the {@code .env} in a folder laid over it. */
    public static Map<String, String> over(Map<String, String> environment, Path folder) {
        Map<String, String> all = new HashMap<>(environment);
        read(folder.resolve(".env"))
                .forEach((variable, value) -> all.merge(variable, value, (outer, own) -> own.isBlank() ? outer : own));
        return Map.copyOf(all);
    }

    static Map<String, String> read(Path file) {
        Map<String, String> variables = new LinkedHashMap<>();
        List<String> lines = TextFiles.read(file).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = file + ": line " + (i + 1) + ": ";
            Matcher assignment = ASSIGNMENT.matcher(line);
            if (!assignment.matches()) {
                throw new ConfigException(place + "expected NAME=value");
            }
            String value = assignment.group(2).strip();
            if (!value.startsWith("\"") && !value.startsWith("'")) {
                variables.put(assignment.group(1), COMMENT.split(assignment.group(2), 2)[0].strip());
                continue;
            }
            StringBuilder quoted = new StringBuilder();
            for (String rest = value.substring(1); !closes(rest, value.charAt(0), quoted); rest = lines.get(i)) {
                if (++i == lines.size()) {
                    throw new ConfigException(place + "the quote is never closed; close it");
                }
                quoted.append('\n');
            }
            variables.put(assignment.group(1), quoted.toString());
        }
        return Collections.unmodifiableMap(variables);
    }

    /** Takes one line of a quoted value, and says whether the value ends on it. */
    private static boolean closes(String line, char quote, StringBuilder value) {
        for (int i = 0; i < line.length(); i++) {
            char next = line.charAt(i);
            if (next == quote) {
                return true;
            }
            boolean escape = quote == '"' && (line.startsWith("\\\"", i) || line.startsWith("\\\\", i));
            value.append(escape ? line.charAt(++i) : next);
        }
        return false;
    }
}
