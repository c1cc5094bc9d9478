package dev.turnout.cli.internal.settings;

import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.delegation.internal.advanced.ModelMap;
import dev.turnout.delegation.internal.advanced.ProfileRoutes;
import dev.turnout.delegation.internal.editor.DelegationEditor;
import dev.turnout.delegation.internal.route.Effort;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.settings.Home;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.model.Vendor;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Edits the delegation settings by question and answer. Each finished step is saved at once. */
final class SettingsWizard {
    private static final String MENU =
            "(b)ackend, (a)dd or (e)dit a route, (r)emove one, (d)efault route, (p)rofiles, (q)uit";
    private static final String CLEAR = "-";

    private final Home home;
    private final BufferedReader in;
    private final PrintWriter out;

    SettingsWizard(Home home, BufferedReader in, PrintWriter out) {
        this.home = home;
        this.in = in;
        this.out = out;
    }

    void run() {
        out.println("Enter keeps the value in brackets, and " + CLEAR + " clears it.");
        try {
            show();
            for (String step = ask(MENU, "q"); !step.matches("(?i)q(uit)?"); step = ask(MENU, "q")) {
                take(step.toLowerCase(Locale.ROOT));
            }
        } catch (EOFException e) {
            out.println();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> names(String typed) {
        return Arrays.stream(typed.split("[,\\s]+"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private void take(String step) throws IOException {
        try {
            DelegationEditor editor = new DelegationEditor(home);
            DelegationEditor edited = switch (step) {
                case "b", "backend" -> editor.withBackend(ask("Backend, by name or number", ""));
                case "a", "add", "e", "edit" -> route(editor);
                case "r", "remove" -> editor.withoutEntry(ModelMap.NAME, ask("Route to remove", ""));
                case "d", "default" -> askDefault(editor, ModelMap.NAME);
                case "p", "profiles" -> profiles(editor);
                default -> throw new ConfigException("type one of the letters in brackets");
            };
            edited.file().save();
            out.println("Saved.");
            show();
        } catch (ConfigException e) {
            out.println("Not saved: " + TerminalText.inert(String.valueOf(e.getMessage())));
        }
    }

    private DelegationEditor route(DelegationEditor editor) throws IOException {
        String name = ask("Name", "");
        JsonNode old = editor.entry(ModelMap.NAME, name);
        Map<String, String> fields = new LinkedHashMap<>();
        field(fields, old, "description", "When the model should pick it");
        if (!field(fields, old, "route", "Route of the routes file, or nothing to name a model")
                .isEmpty()) {
            List.of("provider", "model", "base_url", "key_env", "reasoning_effort", "service_tier")
                    .forEach(key -> fields.put(key, ""));
            return editor.withEntry(ModelMap.NAME, name, fields);
        }
        String vendors = Vendor.ALL.stream().map(Vendor::id).collect(Collectors.joining(", "));
        String provider = field(fields, old, "provider", "Provider (" + vendors + ", custom)");
        if (provider.equalsIgnoreCase("custom") || old.has("base_url")) {
            field(fields, old, "base_url", "Address");
        }
        if (fields.containsKey("base_url") || old.has("key_env") || old.has("api_key")) {
            askKey(fields, old);
        }
        field(fields, old, "model", "Model");
        field(
                fields,
                old,
                "reasoning_effort",
                "Effort "
                        + Arrays.stream(Effort.values()).map(Effort::word).collect(Collectors.joining(", ", "(", ")")));
        field(fields, old, "service_tier", "Tier (normal, fast, ultrafast)");
        return editor.withEntry(ModelMap.NAME, name, fields);
    }

    /** The saved key is offered again only while the provider and address are as they were. */
    private void askKey(Map<String, String> fields, JsonNode old) throws IOException {
        boolean moved = Stream.of("provider", "base_url")
                .anyMatch(key ->
                        !fields.getOrDefault(key, "").equals(old.path(key).asString("")));
        String offered = moved ? "" : old.path("key_env").asString("");
        String variable = ask("Variable that holds its key", offered);
        if (moved || !variable.equals(offered)) {
            fields.put("key_env", variable);
        }
    }

    private DelegationEditor profiles(DelegationEditor start) throws IOException {
        out.println(ProfileRoutes.WARNING);
        String question = "Profiles to list, of " + String.join(", ", home.profileNames());
        List<String> names = names(ask(question, String.join(", ", start.names(ProfileRoutes.NAME))));
        DelegationEditor editor = start.withProfiles(names);
        for (String name : names) {
            Map<String, String> fields = new HashMap<>();
            field(fields, editor.entry(ProfileRoutes.NAME, name), "description", "When the model should pick " + name);
            editor = editor.withEntry(ProfileRoutes.NAME, name, fields);
        }
        return names.isEmpty() ? editor : askDefault(editor, ProfileRoutes.NAME);
    }

    private DelegationEditor askDefault(DelegationEditor editor, String backend) throws IOException {
        String old = editor.table(backend).path("default").asString("");
        return editor.withDefault(backend, ask("Default for a task that names none", old));
    }

    private String field(Map<String, String> fields, JsonNode old, String key, String question) throws IOException {
        String answer = ask(question, old.path(key).asString(""));
        fields.put(key, answer);
        return answer;
    }

    private String ask(String question, String old) throws IOException {
        out.print(TerminalText.inert(question + (old.isEmpty() ? "" : " [" + old + "]")) + ": ");
        out.flush();
        String line = in.readLine();
        if (line == null) {
            throw new EOFException();
        }
        return line.isBlank() ? old : line.strip().equals(CLEAR) ? "" : line.strip();
    }

    private void show() {
        SettingsSummary.lines(Routing.load(home, null)).forEach(out::println);
    }
}
