package dev.turnout.delegation.internal.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Part;
import dev.turnout.wire.internal.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LostWritesTest extends Bench {
    @Test
    void ofTenAgentsThatReadOneFileOnlyOneMayWriteItBack() throws Exception {
        Path file = write("list.txt", "first\n");
        List<Callable<String>> writes = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            Toolbox own = open("");
            call("read_file", "path", "list.txt");
            String arguments = Json.object()
                    .put("path", "list.txt")
                    .put("content", "first\nline " + i + "\n")
                    .toString();
            writes.add(() ->
                    own.run(new Part.ToolCall("call", "write_file", arguments)).text());
        }

        List<String> results = new ArrayList<>();
        try (ExecutorService agents = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<String> result : agents.invokeAll(writes)) {
                results.add(result.get());
            }
        }

        assertThat(results)
                .filteredOn(result -> result.contains("has changed since you last read it"))
                .hasSize(9);
        assertThat(file).hasContent("first\nline " + results.indexOf("Wrote list.txt.") + "\n");
    }

    @Test
    void aPatchIsAppliedToTheFileAsItIsAndDoesNotCountAsReadingIt() throws Exception {
        Path file = write("list.txt", "a\nb\n");
        call("read_file", "path", "list.txt");
        write("list.txt", "a\nb\nthe user's\n");

        assertThat(call("patch", "path", "list.txt", "old_string", "a", "new_string", "A"))
                .startsWith("Replaced");
        assertThat(call("write_file", "path", "list.txt", "content", "A\nB\n")).contains("has changed");
        assertThat(file).hasContent("A\nb\nthe user's\n");

        call("read_file", "path", "list.txt");
        assertThat(call("write_file", "path", "list.txt", "content", "one")).startsWith("Wrote");
        assertThat(call("write_file", "path", "list.txt", "content", "two")).startsWith("Wrote");
    }

    @Test
    void aFileThatSomeoneMadeMeanwhileIsNotReplacedUnread() throws Exception {
        open("");
        Path file = write("new.txt", "a sibling's");
        Files.setLastModifiedTime(file, FileTime.from(Instant.now().plusSeconds(1)));

        assertThat(call("write_file", "path", "new.txt", "content", "mine")).contains("has changed");
        assertThat(file).hasContent("a sibling's");
    }
}
