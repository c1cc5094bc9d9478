package dev.turnout.delegation.internal.editor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.internal.settings.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Whatever is done to a list on the settings page, each entry keeps its own key, comments and spelling. */
class RandomEditsTest {
    private static final String HEAD = "delegation:\n  backends:\n    model_map:\n      options:\n";

    @TempDir
    Path folder;

    private Random random;
    private int next;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void keysCommentsAndSpellingStayWithTheirEntries(int seed) throws IOException {
        random = new Random(seed);
        for (int round = 0; round < 10; round++) {
            List<Option> expected = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                expected.add(new Option(next++));
            }
            Path file = Files.writeString(folder.resolve("config.yaml"), text(expected));
            for (int save = 0; save < 3; save++) {
                DelegationEditor editor = new DelegationEditor(new Home(folder, Map.of()));
                ObjectNode table = editor.table("model_map");
                for (int edits = 1 + random.nextInt(5); edits > 0; edits--) {
                    edit(expected, table.withArrayProperty("options"));
                }
                editor.withTable("model_map", table).file().save();

                assertThat(file).hasContent(text(expected));
            }
        }
    }

    /** Makes the same edit to what the file should become, and to what the page sends. */
    private void edit(List<Option> options, ArrayNode page) {
        int at = random.nextInt(options.size());
        int other = random.nextInt(options.size());
        Option option = options.get(at);
        switch (random.nextInt(7)) {
            case 0 -> {
                if (options.size() > 1) {
                    String freed = option.name;
                    remove(options, page, at);
                    rename(options, page, other % options.size(), freed);
                }
            }
            case 1 -> {
                String name = option.name;
                rename(options, page, at, options.get(other).name);
                rename(options, page, other, name);
            }
            case 2 -> rename(options, page, at, "renamed" + next++);
            case 3 -> move(options, page, at, other);
            case 4 -> {
                Option added = new Option(next++);
                added.added = true;
                added.fallbacks.clear();
                options.add(added);
                page.addObject()
                        .put("_entry", "new" + added.id)
                        .put("name", added.name)
                        .put("provider", "xai")
                        .put("model", "m");
            }
            case 5 -> {
                if (option.fallbacks.size() > 1) {
                    remove(option.fallbacks, page.get(at).withArrayProperty("fallback_providers"), 0);
                }
            }
            default -> {
                if (option.fallbacks.size() > 1) {
                    move(option.fallbacks, page.get(at).withArrayProperty("fallback_providers"), 0, 1);
                }
            }
        }
    }

    private static void rename(List<Option> options, ArrayNode page, int at, String name) {
        options.get(at).name = name;
        ((ObjectNode) page.get(at)).put("name", name);
    }

    private static <T> void remove(List<T> items, ArrayNode page, int at) {
        items.remove(at);
        page.remove(at);
    }

    private static <T> void move(List<T> items, ArrayNode page, int from, int to) {
        items.add(to, items.remove(from));
        page.insert(to, page.remove(from));
    }

    private static String text(List<Option> options) {
        return options.stream().map(Option::text).collect(Collectors.joining("", HEAD, "# The end.\n"));
    }

    private static final class Option {
        final int id;
        final List<Integer> fallbacks = new ArrayList<>(List.of(1, 2, 3));
        String name;
        boolean added;

        Option(int id) {
            this.id = id;
            this.name = "option" + id;
        }

        String text() {
            String own = added ? """
                    - name: NAME
                      provider: xai
                      model: m
                    """ : """
                    # Above ID.
                    - name: NAME   # Beside ID.
                      base_url: 'http://host-ID.test/v1'
                      model: "m"
                      api_key: sk-ID
                      price: {input: 1.50,  output: ID.0}
                      fallback_providers:
                    """;
            // The fallbacks look the same on the page, where their keys are masked.
            for (int fallback : fallbacks) {
                own += "    - {provider: xai, model: 'f', api_key: sk-ID-%d}  # Fallback %d.\n"
                        .formatted(fallback, fallback);
            }
            return own.replace("NAME", name).replace("ID", String.valueOf(id)).indent(8);
        }
    }
}
