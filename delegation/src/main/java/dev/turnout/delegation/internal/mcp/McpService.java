package dev.turnout.delegation.internal.mcp;

import dev.turnout.delegation.internal.host.AgentRuntime;
import java.time.Duration;

/**
 * What a server offers, over either transport.
 *
 * @param heartbeat the longest silence during a call. Claude Code and OpenCode give up after 60 s of it
 */
public record McpService(AgentRuntime host, String version, Duration heartbeat) {
    public McpService(AgentRuntime host, String version) {
        this(host, version, Duration.ofSeconds(10));
    }
}
