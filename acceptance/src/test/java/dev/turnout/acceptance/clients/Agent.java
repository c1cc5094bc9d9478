package dev.turnout.acceptance.clients;

import dev.turnout.testkit.FakeCall;
import dev.turnout.testkit.ReceivedRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/** A real client: how it is started, and what its tools are called. */
enum Agent {
    CLAUDE("Claude Code", "Messages"),
    CODEX("Codex", "Responses"),
    OPENCODE("OpenCode", "Chat"),
    DEEPAGENTS_CHAT("Deep Agents", "Chat"),
    DEEPAGENTS_RESPONSES("Deep Agents", "Responses");

    private static final JsonMapper JSON = new JsonMapper();

    final String title;
    final String speaks;

    Agent(String title, String speaks) {
        this.title = title;
        this.speaks = speaks;
    }

    /** Whether {@code turnout launch} starts it; the others are run by Python. */
    boolean launched() {
        return this == CLAUDE || this == CODEX || this == OPENCODE;
    }

    List<String> arguments(String task) {
        return switch (this) {
            case CLAUDE -> List.of("claude", "-p", task, "--allowedTools", "Read,Edit,Bash,Agent");
            case CODEX -> List.of("codex", "exec", "--skip-git-repo-check", "-s", "danger-full-access", task);
            case OPENCODE -> List.of("opencode", "run", "--pure", task);
            case DEEPAGENTS_CHAT -> List.of("chat", task);
            case DEEPAGENTS_RESPONSES -> List.of("responses", task);
        };
    }

    FakeCall read(Path file) {
        return switch (this) {
            case CLAUDE -> call("Read", Map.of("file_path", file.toString()));
            case CODEX -> shell("cat " + file.getFileName());
            case OPENCODE -> call("read", Map.of("filePath", file.toString()));
            case DEEPAGENTS_CHAT, DEEPAGENTS_RESPONSES -> call("read_file", Map.of("file_path", file.toString()));
        };
    }

    FakeCall shell(String command) {
        return switch (this) {
            case CLAUDE -> call("Bash", Map.of("command", command));
            case CODEX -> call("exec_command", Map.of("cmd", command));
            case OPENCODE -> call("bash", Map.of("command", command));
            case DEEPAGENTS_CHAT, DEEPAGENTS_RESPONSES -> call("execute", Map.of("command", command));
        };
    }

    FakeCall edit(Path file, String line, String replacement) {
        Map<String, String> change =
                Map.of("file_path", file.toString(), "old_string", line, "new_string", replacement);
        return switch (this) {
            case CLAUDE -> call("Edit", change);
            case CODEX ->
                shell("apply_patch <<'END'\n*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\nEND"
                        .formatted(file.getFileName(), line, replacement));
            case OPENCODE ->
                call("edit", Map.of("filePath", file.toString(), "oldString", line, "newString", replacement));
            case DEEPAGENTS_CHAT, DEEPAGENTS_RESPONSES -> call("edit_file", change);
        };
    }

    FakeCall spawn(String task, ReceivedRequest request) {
        return switch (this) {
            case CLAUDE -> call("Agent", Map.of("description", "Review", "prompt", task, "run_in_background", false));
            case CODEX -> namespaced("spawn_agent", Map.of("message", task), request);
            case OPENCODE -> call("task", Map.of("description", "Review", "prompt", task, "subagent_type", "general"));
            case DEEPAGENTS_CHAT, DEEPAGENTS_RESPONSES ->
                call("task", Map.of("description", task, "subagent_type", "general-purpose"));
        };
    }

    /** Only Codex's spawn returns before the child has finished. */
    static FakeCall awaitCodexChild(ReceivedRequest request) {
        String id = JSON.readTree(request.toolResults().getLast().text())
                .path("agent_id")
                .asString();
        return namespaced("wait_agent", Map.of("targets", List.of(id), "timeout_ms", 60_000), request);
    }

    /** Calls the tool by the name under which the model was offered it, which depends on the provider's API. */
    static FakeCall namespaced(String tool, Map<String, ?> arguments, ReceivedRequest request) {
        String offered = request.toolNames().stream()
                .filter(name -> name.endsWith(tool))
                .findFirst()
                .orElseThrow(() -> new AssertionError(tool + " is not among " + request.toolNames()));
        int dot = offered.indexOf('.');
        return dot < 0 ? call(offered, arguments) : call(tool, arguments).inNamespace(offered.substring(0, dot));
    }

    private static FakeCall call(String tool, Map<String, ?> arguments) {
        return FakeCall.of(tool, JSON.writeValueAsString(arguments));
    }
}
