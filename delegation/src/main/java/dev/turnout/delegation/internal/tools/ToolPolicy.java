package dev.turnout.delegation.internal.tools;

import java.nio.file.Path;

/** One profile's terminal policy and skills. Immutable, and shared by all its children. */
public final class ToolPolicy {
    private final TerminalPolicy terminal;
    private final Skills skills;

    ToolPolicy(TerminalPolicy terminal, Skills skills) {
        this.terminal = terminal;
        this.skills = skills;
    }

    /** Where a child works: the directory that it inherits, moved by {@code terminal.cwd}. */
    public Path directory(Path inherited) {
        return terminal instanceof TerminalPolicy.Rules rules
                ? inherited.resolve(rules.directory()).normalize()
                : inherited;
    }

    /** One line for each skill, for the child's prompt; empty when there are none. */
    public String skillSummaries() {
        return skills.summaries();
    }

    public boolean sandboxed() {
        return terminal instanceof TerminalPolicy.Rules rules && rules.backend() == TerminalPolicy.Backend.BUBBLEWRAP;
    }

    TerminalPolicy terminal() {
        return terminal;
    }

    Skills skills() {
        return skills;
    }
}
