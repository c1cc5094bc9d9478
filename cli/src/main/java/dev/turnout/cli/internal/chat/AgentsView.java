package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.delegate.TreeView;
import dev.turnout.delegation.internal.child.Child;
import dev.turnout.delegation.progress.Subagent;
import dev.turnout.routing.ConfigException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code /agents}. */
record AgentsView(ChatContext context, ChatSession chatSession) {
    private static final int MOST_LISTED = 60;
    private static final int MOST_IN_STATUS = 9;

    void run(String arguments) {
        String[] words = arguments.split("\\s+", 3);
        switch (words[0].toLowerCase(Locale.ROOT) + " " + words.length) {
            case " 1" ->
                TreeView.lines(all(), context.host().now(), MOST_LISTED).forEach(context.screen()::say);
            case "stop 2" -> stop(find(words[1]));
            case "steer 3" -> steer(find(words[1]), words[2]);
            case "pause 1" -> pause(true, "No new child starts until /agents resume. Running ones go on.");
            case "resume 1" -> pause(false, "Children may start again.");
            default -> throw SlashCommand.AGENTS.misuse();
        }
    }

    /** The tree of those that run; nothing when none does. */
    List<String> running() {
        List<Subagent> running =
                chatSession.root().children().stream().map(Child::snapshot).toList();
        return running.isEmpty()
                ? List.of()
                : TreeView.lines(running, context.host().now(), MOST_IN_STATUS);
    }

    private List<Subagent> all() {
        Map<String, Subagent> byId = new LinkedHashMap<>();
        chatSession.root().children().forEach(child -> byId.put(child.id(), child.snapshot()));
        chatSession.assistant().output().ended().forEach(child -> byId.put(child.id(), child));
        return byId.values().stream()
                .sorted(Comparator.comparing(Subagent::started).thenComparingInt(Subagent::taskIndex))
                .toList();
    }

    private void stop(Child child) {
        child.stop();
        context.screen().say("Stopping " + child.id() + ".");
    }

    private void steer(Child child, String text) {
        if (!child.steer(text)) {
            throw new ConfigException(child.id() + " takes no more messages: it is ending, or has many unread.");
        }
        context.screen().say(child.id() + " gets that with its next tool result.");
    }

    private void pause(boolean paused, String effect) {
        chatSession.root().pause(paused);
        context.screen().say(effect);
    }

    /** By its id, or by as much of that as is unique. */
    private Child find(String typed) {
        String start = typed.toLowerCase(Locale.ROOT);
        List<Child> found = chatSession.root().children().stream()
                .filter(child -> child.id().startsWith(start.matches("sa-\\d+") ? start + "-" : start))
                .toList();
        if (found.size() != 1) {
            throw new ConfigException((found.isEmpty() ? "No running child's id begins" : "Several ids begin")
                    + " with `" + typed + "`; /agents lists them.");
        }
        return found.getFirst();
    }
}
