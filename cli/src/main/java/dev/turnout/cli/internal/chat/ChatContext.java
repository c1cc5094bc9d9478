package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.internal.host.AgentRuntime;

/** What outlives {@code /new}. */
record ChatContext(AgentRuntime host, Screen screen, ChatSettings switches, UsageWindows plans) {
    ChatContext(AgentRuntime host, Screen screen) {
        this(host, screen, new ChatSettings(host), new UsageWindows(host));
    }
}
