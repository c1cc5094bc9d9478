package dev.turnout.delegation.internal.tools;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** One profile's terminal policy and skills. Immutable, and shared by all its children. */
public final class ToolPolicy {
    private final TerminalPolicy terminal;
    private final Skills skills;
    private final Toolsets toolsets;

    ToolPolicy(TerminalPolicy terminal, Skills skills, Toolsets toolsets) {
        this.toolsets = toolsets;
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

    /** Whether commands can reach the network, this machine's own ports included. */
    public boolean network() {
        return terminal instanceof TerminalPolicy.Rules rules && rules.network();
    }

    /** The longest that a command may run. */
    public int timeoutSeconds() {
        return terminal instanceof TerminalPolicy.Rules rules ? rules.timeoutSeconds() : 1;
    }

    /** This policy with more variables, and with more that a sandbox may read. */
    public ToolPolicy with(Map<String, String> variables, List<Path> readable) {
        return terminal instanceof TerminalPolicy.Rules rules
                ? new ToolPolicy(rules.with(variables, readable), skills, toolsets)
                : this;
    }

    TerminalPolicy terminal() {
        return terminal;
    }

    /** What {@code agent.disabled_toolsets} leaves. */
    public Toolsets toolsets() {
        return toolsets;
    }

    Skills skills() {
        return skills;
    }
}
