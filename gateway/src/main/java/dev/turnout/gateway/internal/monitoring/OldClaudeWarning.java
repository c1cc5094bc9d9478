package dev.turnout.gateway.internal.monitoring;

import dev.turnout.routing.internal.strategy.subagents.Subagents;
import dev.turnout.routing.internal.turn.FinishedTurn;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Says once that a client is too old for a route's {@code subagents} table to have any effect. */
public final class OldClaudeWarning implements Consumer<FinishedTurn> {
    private static final System.Logger LOG = System.getLogger(OldClaudeWarning.class.getName());
    private static final Pattern VERSION = Pattern.compile("claude-cli/(\\d{1,6})\\.(\\d{1,6})\\.(\\d{1,6})");
    private static final int[] FIRST_WITH_AGENT_HEADERS = {2, 1, 139};

    private final AtomicBoolean warned = new AtomicBoolean();

    @Override
    public void accept(FinishedTurn report) {
        String userAgent = report.asked().identity().labels().userAgent();
        if (userAgent == null || warned.get() || !Subagents.in(report.route().router())) {
            return;
        }
        Matcher version = VERSION.matcher(userAgent);
        if (version.lookingAt() && tooOld(version) && !warned.getAndSet(true)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    version.group() + " does not say which requests come from sub-agents, so route "
                            + report.route().id() + " treats them as the parent's; use Claude Code 2.1.139 or later");
        }
    }

    private static boolean tooOld(Matcher version) {
        int[] parts = IntStream.rangeClosed(1, 3)
                .map(part -> Integer.parseInt(version.group(part)))
                .toArray();
        return Arrays.compare(parts, FIRST_WITH_AGENT_HEADERS) < 0;
    }
}
