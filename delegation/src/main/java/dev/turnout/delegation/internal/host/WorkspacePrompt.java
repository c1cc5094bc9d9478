package dev.turnout.delegation.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.delegation.internal.tools.ToolPolicy;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What every agent is told about the place where it works. */
public final class WorkspacePrompt {
    /** The first that exists counts: a project that has several keeps copies for different agents. */
    private static final List<String> PROJECT_FILES =
            List.of("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md", ".cursorrules");

    private static final int MOST_CHARS = 20_000;
    private static final int MOST_BYTES = 1 << 20;

    private WorkspacePrompt() {}

    /** The directory, the skills and the project's instructions. */
    public static String of(Path directory, ToolPolicy policy) throws IOException {
        return of(directory, directory, policy);
    }

    /** The same for an agent that sees the directory under another path. */
    public static String of(Path directory, Path seenAs, ToolPolicy policy) throws IOException {
        StringBuilder text = new StringBuilder("Your working directory is " + seenAs + ".");
        if (policy.sandboxed()) {
            text.append(" Commands run in a sandbox: what they write outside that directory is gone when you end.");
        }
        String skills = policy.skillSummaries();
        if (!skills.isEmpty()) {
            text.append("\n\n# Skills\nBefore work that one of these covers, read it with skill_view.\n")
                    .append(skills);
        }
        for (String name : PROJECT_FILES) {
            Path file = directory.resolve(name);

            if (Files.isRegularFile(file) && isOwnText(file.toRealPath(), directory.toRealPath())) {
                try (InputStream in = Files.newInputStream(file)) {
                    String own = Texts.middle(
                            new String(in.readNBytes(MOST_BYTES), UTF_8)
                                    .replace(Texts.BYTE_ORDER_MARK, "")
                                    .strip(),
                            MOST_CHARS);
                    return text + "\n\n# The project's instructions, from " + name + "\n" + own;
                }
            }
        }
        return text.toString();
    }

    /** A link could lead to a file of keys, which would then be sent to the provider. */
    private static boolean isOwnText(Path real, Path directory) {
        String name = String.valueOf(real.getFileName());
        return real.startsWith(directory) && (name.endsWith(".md") || PROJECT_FILES.contains(name));
    }
}
