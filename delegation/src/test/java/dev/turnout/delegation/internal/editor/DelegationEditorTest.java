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
        assertThat(table.toString()).contains(Mask.HIDDEN).doesNotContain("sk-kept");
        table.withArrayProperty("options").remove(0);
        assertThat(editor.withTable("model_map", table).file().save().path())
                .content()
                .contains("kept  # staying", "api_key: sk-kept")
                .doesNotContain("old");
    }

    @Test
    void aMaskIsNeverSavedAsAKey() {
        ObjectNode table = editor.table("model_map");
        table.withObject("/options/1").put("name", "renamed");
        assertThatThrownBy(() -> editor.withTable("model_map", table)).hasMessageContaining("enter the key again");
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
