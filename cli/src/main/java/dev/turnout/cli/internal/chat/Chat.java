package dev.turnout.cli.internal.chat;

import dev.turnout.cli.internal.keys.UsageBars;
import dev.turnout.cli.internal.settings.SettingsSummary;
import dev.turnout.delegation.internal.host.AgentRuntime;
import dev.turnout.delegation.internal.route.ChildRoute;
import dev.turnout.delegation.internal.route.Routing;
import dev.turnout.delegation.internal.tree.DelegationSession;
import dev.turnout.engine.internal.config.Provider;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.store.StoreException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Help.Ansi;

/** Takes the user's entries: a message goes to the assistant, and a command runs at once. */
final class Chat implements AutoCloseable {
    /** A turn's cost is counted a moment after its answer, or when its judge is back. */
    private static final Duration SETTLING = Duration.ofSeconds(5);

    private final ChatContext context;
    private final AgentRuntime host;
    private final Screen screen;
    private final DelegationSession.Delivery delivery;
    private final ChatUsage meter = new ChatUsage();
    private volatile ChatSession chatSession;
    private boolean failed;

    Chat(AgentRuntime host, Screen screen, DelegationSession.Delivery delivery) {
        this.context = new ChatContext(host, screen);
        this.host = host;
        this.screen = screen;
        this.delivery = delivery;
        host.engine().observe(report -> meter.count(report.receipt()));
        this.chatSession = begin();
    }

    ChatSettings switches() {
        return context.switches();
    }

    /** Reads entries until they end, and says whether all went well. */
    boolean converse() {
        greet();
        chatSession.root().mailbox().recover();
        int left = chatSession.root().mailbox().letters().size();
        if (left > 0) {
            screen.note(
                    left
                            + " delegation(s) of an earlier chat here ended unread. Their results go with your next message; /new drops them.");
        }
        Optional<String> entry = screen.read();
        while (entry.isPresent() && take(entry.get().strip())) {
            entry = screen.read();
        }
        return !failed && !chatSession.failed();
    }

    /** Answers one message, and says whether that went well. */
    boolean ask(String question) {
        chatSession.send(question);
        chatSession.awaitQuiet();
        return !chatSession.failed();
    }

    /** The state of the work, for the foot of the screen. */
    List<String> status() {
        ChatSession current = chatSession;
        String doing = current.answering() ? current.assistant().output().activity() + " (Ctrl-C stops)" : "ready";
        return Stream.concat(
                        Stream.of(doing + " | " + meter.cost() + " | /help"),
                        new AgentsView(context, current).running().stream())
                .toList();
    }

    @Override
    public void close() {
        chatSession.close();
    }

    /** False when the user leaves. */
    private boolean take(String entry) {
        try {
            if (SlashCommand.begins(entry)) {
                String[] parts = entry.split("\\s+", 2);
                return run(SlashCommand.named(parts[0]), parts.length > 1 ? parts[1] : "");
            }
            if (!entry.isEmpty()) {
                boolean waits = chatSession.answering();
                chatSession.send(entry);
                if (waits) {
                    screen.note("That goes to the model after this answer.");
                }
            }
            if (!screen.live()) {
                chatSession.awaitQuiet();
            }
        } catch (ConfigException | StoreException e) {
            failed = true;
            screen.say(String.valueOf(e.getMessage()));
        }
        return true;
    }

    private boolean run(SlashCommand command, String rest) {
        if (!rest.isEmpty() && !command.takesArguments()) {
            throw command.misuse();
        }
        switch (command) {
            case DELEGATION -> delegation(new CommandArguments(command, rest));
            case AGENTS -> new AgentsView(context, chatSession).run(rest);
            case USAGE -> usage();
            case MODEL -> model(new CommandArguments(command, rest));
            case NEW -> renew();
            case STOP -> stop();
            case HELP ->
                Arrays.stream(SlashCommand.values()).map(SlashCommand::help).forEach(screen::say);
            case QUIT -> {}
        }
        return command != SlashCommand.QUIT;
    }

    private void delegation(CommandArguments words) {
        boolean save = words.flag("--global");
        Optional<String> name = words.last();
        Routing routing;
        if (name.isEmpty() && !save) {
            routing = switches().routing();
            SettingsSummary.lines(routing).forEach(screen::say);
        } else {
            routing = switches().switchBackend(name.orElseThrow(SlashCommand.DELEGATION::misuse), save);
            screen.say("Tasks are now routed by " + routing.backend() + (save ? ", which is saved." : ", until /new."));
            routing.warnings().forEach(warning -> screen.say("warning: " + warning));
        }
        if (!chatSession.assistant().knows(routing)) {
            screen.say("The model still has the tool as it was when this chat began. To update it, run "
                    + (routing.backend().equals(routing.settings().backend())
                            ? ""
                            : "`/delegation " + routing.backend() + " --global` then ")
                    + "`/new`.");
        }
    }

    private void model(CommandArguments words) {
        boolean save = words.flag("--global");
        Optional<String> provider = words.value("--provider");
        Optional<String> wanted = words.value("--find");
        Optional<String> name = words.last();
        if (name.isEmpty() && !save && provider.isEmpty()) {
            new ModelMenu(context).lines(wanted.orElse("")).forEach(screen::say);
        } else if (name.isEmpty() || wanted.isPresent()) {
            throw SlashCommand.MODEL.misuse();
        } else {
            ChildRoute route = switches().switchModel(name.get(), provider.orElse(null), save);
            screen.say("From the next message, the chat runs on "
                    + route.agentContext().placement() + (save ? ", which is saved." : "."));
        }
    }

    private void usage() {
        if (!chatSession.answering() && chatSession.root().children().isEmpty()) {
            host.engine().open().awaitNone(SETTLING);
        }
        meter.lines().forEach(screen::say);
        Routing routing = switches().routing();
        Stream<Provider> providers = Stream.concat(
                routing.routesFile().stream().flatMap(file -> file.clients().values().stream()),
                routing.everyRoute(switches().agentContext(routing)).stream().flatMap(UsageWindows::providersOf));
        screen.drawn(new UsageBars(screen.live() ? Ansi.AUTO : Ansi.OFF, host.now())
                .draw(context.plans().report(providers, chatSession.root().session())));
    }

    private void stop() {
        int children = chatSession.root().children().size();
        boolean answering = chatSession.answering();
        chatSession.stop().forEach(unsent -> screen.say("Not sent: " + unsent));
        if (children > 0) {
            screen.say("Stopped " + children + (children == 1 ? " child" : " children")
                    + ". Partial results go with your next message.");
        } else {
            screen.say(answering ? "Stopped." : "Nothing is running. /quit or Ctrl-D leaves.");
        }
    }

    private void renew() {
        ChatSession old = chatSession;
        old.stop();
        chatSession = begin();
        switches().forgetBackend();
        failed |= old.failed();
        old.dropResults();
        old.close();
        greet();
    }

    /** A conversation under the saved backend. */
    private ChatSession begin() {
        Routing routing = host.routing();
        DelegationSession root = new DelegationSession(
                host,
                "chat:" + host.setup().home().launcherName() + ":"
                        + host.setup().directory());
        try {
            ChatSession next = new ChatSession(root, new Assistant(context, routing, root, delivery));
            meter.restart(root.session());
            return next;
        } catch (ConfigException e) {
            root.close();
            throw e;
        }
    }

    private void greet() {
        Routing routing = switches().routing();
        try {
            screen.note(
                    "New chat on " + switches().route(routing).agentContext().placement() + ", in "
                            + host.setup().directory() + ". Delegation backend: " + routing.backend() + ".");
        } catch (ConfigException e) {
            screen.note(e.getMessage() + ". Or choose one with /model NAME --provider ID.");
        }
        routing.blocked().ifPresent(screen::note);
    }
}
