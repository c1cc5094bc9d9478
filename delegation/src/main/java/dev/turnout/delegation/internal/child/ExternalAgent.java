package dev.turnout.delegation.internal.child;

import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.engine.internal.Engine;
import dev.turnout.engine.internal.call.SpendingLimit;
import dev.turnout.engine.internal.config.RouteConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A coding agent of the user's, such as Claude Code, that makes the attempts at a checked task in place of Turnout's own. */
public interface ExternalAgent {
    /** Starts a gateway that serves only this route, for one attempt. */
    Session start(AgentRuntime host, RouteConfig route, Supplier<SpendingLimit> spending);

    /** A running gateway, and how to run the agent against it. Closing it ends every call. */
    interface Session extends AutoCloseable {
        Engine engine();

        /** A shell command that runs the agent once, unattended, on the prompt that it reads from standard input. */
        String command();

        Map<String, String> variables();

        /** Where the agent is installed. */
        List<Path> readable();

        @Override
        void close();
    }
}
