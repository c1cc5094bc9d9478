package dev.turnout.delegation.internal.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The folder of each call's transcripts, which only its owner can read and which is kept for a week. */
final class LiveLogs {
    private static final Duration KEPT = Duration.ofDays(7);
    private static final String MANIFEST = "manifest.json";

    private LiveLogs() {}

    static Path folder(AgentRuntime host, String callId) {
        return all(host).resolve(callId);
    }

    static void writeManifest(AgentRuntime host, String callId, List<Child> children) {
        ObjectNode manifest = Json.object().put("delegation_id", callId);
        for (Child child : children) {
            Subagent state = child.snapshot();
            manifest.withArrayProperty("tasks")
                    .addObject()
                    .put("task_index", state.taskIndex())
                    .put("subagent_id", state.id())
                    .put("goal", state.goal())
                    .put("status", state.status())
                    .put("receipt_id", state.receiptId())
                    .put("log", state.transcript());
        }
        try {
            Path folder = Files.createDirectories(folder(host, callId));
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
            Files.write(folder.resolve(MANIFEST), manifest.toPrettyString().getBytes(UTF_8));
        } catch (IOException e) {
            host.setup().warnings().accept("cannot write the manifest of " + callId + ": " + e);
        }
    }

    static void prune(AgentRuntime host) {
        long limit = host.now().minus(KEPT).toEpochMilli();
        try {
            for (Path folder : entries(all(host))) {
                List<Path> files = entries(folder);
                if (!files.isEmpty()
                        && files.stream().allMatch(file -> file.toFile().lastModified() < limit)) {
                    for (Path file : files) {
                        Files.deleteIfExists(file);
                    }
                    Files.deleteIfExists(folder);
                }
            }
        } catch (IOException e) {
            host.setup().warnings().accept("cannot delete old transcripts: " + e);
        }
    }

    private static Path all(AgentRuntime host) {
        return host.setup().home().folder().toAbsolutePath().resolve("cache/delegation/live");
    }

    private static List<Path> entries(Path folder) throws IOException {
        if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
