package dev.turnout.delegation.internal.editor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.delegation.internal.settings.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class DelegationEditorTest {
    private static final String CONFIG = """
            delegation:
              backends:
                model_map:
                  options:
                    - name: old  # going
                      provider: xai
                      model: a
                    - name: kept  # staying
                      provider: xai
                      model: b
                      api_key: sk-kept
            """;

    @TempDir
    Path folder;

    private DelegationEditor editor;

    @BeforeEach
    void open() throws IOException {
        Files.writeString(folder.resolve("config.yaml"), CONFIG);
        editor = new DelegationEditor(new Home(folder, Map.of()));
    }

    @Test
    void aMaskThatComesBackKeepsItsOwnKey() {
        ObjectNode table = editor.table("model_map");
        assertThat(table.toString()).contains(KeyMask.HIDDEN).doesNotContain("sk-kept");
        table.withArrayProperty("options").remove(0);
        assertThat(editor.withTable("model_map", table).file().save().path())
                .content()
                .contains("kept  # staying", "api_key: sk-kept")
                .doesNotContain("old");
    }

    @Test
    void aMaskIsNeverSavedAsAKey() {
        ObjectNode table = editor.table("model_map");
        table.withObject("/options/0").put("api_key", KeyMask.HIDDEN);
        assertThatThrownBy(() -> editor.withTable("model_map", table)).hasMessageContaining("enter the key again");
    }

    @Test
    void aRenamedOptionKeepsItsKeyAndItsComment() {
        ObjectNode table = editor.table("model_map");
        table.withObject("/options/1").put("name", "old");
        table.withArrayProperty("options").remove(0);

        assertThat(editor.withTable("model_map", table).file().save().path())
                .hasContent(CONFIG.replaceFirst("(?s) +- name: old.*?model: a\n", "")
                        .replace("name: kept", "name: old"));
    }

    @ParameterizedTest
    @CsvSource({"provider, deepseek", "base_url, http://127.0.0.1:9/v1"})
    void aMaskedKeyDoesNotFollowAChangedHost(String field, String value) {
        ObjectNode table = editor.table("model_map");
        ObjectNode option = table.withObject("/options/1").put(field, value);

        assertThatThrownBy(() -> editor.withTable("model_map", table))
                .hasMessageContainingAll("`kept`", "was saved for https://api.x.ai", "enter the key again")
                .hasMessageNotContaining("sk-kept");
        option.put("api_key", "sk-for-the-new-host");
        assertThat(editor.withTable("model_map", table).file().save().path())
                .content()
                .contains("sk-for-the-new-host")
                .doesNotContain("sk-kept");
    }

    @Test
    void whatCouldNeverRunIsRefused() {
        assertThatThrownBy(() -> editor.withEntry("model_map", "kept", Map.of("service_tier", "fast")))
                .hasMessageContaining("not offered");
        assertThatThrownBy(() -> editor.withEntry("model_map", "kept", Map.of("model", "")))
                .hasMessageContaining("needs a model");
        assertThatThrownBy(() -> editor.withDefault("model_map", "nobody")).hasMessageContaining("not listed");
        assertThatThrownBy(() -> editor.withProfiles(List.of("nobody"))).hasMessageContaining("no profile `nobody`");
    }
}
