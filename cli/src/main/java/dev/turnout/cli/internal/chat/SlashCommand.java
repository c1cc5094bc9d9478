package dev.turnout.cli.internal.chat;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The chat's commands. */
enum SlashCommand {
    DELEGATION("[NAME [--global]]", "Shows where tasks run, or switches the backend"),
    AGENTS("[stop ID | steer ID TEXT | pause | resume]", "Shows or directs the children"),
    USAGE("", "Shows this chat's cost, and allowances and plans"),
    MODEL("[NAME [--provider ID] [--global] | --find TEXT]", "Lists models, or switches the chat's own"),
    NEW("", "Stops everything and starts a new chat"),
    STOP("", "Stops the answer, the children and their commands (Ctrl-C)"),
    HELP("", "Lists the commands"),
    QUIT("", "Stops everything and leaves (Ctrl-D)");

    private final String arguments;
    private final String purpose;

    SlashCommand(String arguments, String purpose) {
        this.arguments = arguments;
        this.purpose = purpose;
    }

    /** A message may well begin with a path. */
    static boolean begins(String entry) {
        return entry.matches("(?s)/[A-Za-z]*(\\s.*)?");
    }

    static SlashCommand named(String typed) {
        String word = typed.toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(command -> command.word().equals(word) || (command == QUIT && word.equals("/exit")))
                .findAny()
                .orElseThrow(() ->
                        new ConfigException("There is no command " + typed + "; " + Suggestions.remedy(word, names())));
    }

    static List<String> names() {
        return Arrays.stream(values()).map(SlashCommand::word).toList();
    }

    boolean takesArguments() {
        return !arguments.isEmpty();
    }

    String help() {
        return "%-12s %s%s".formatted(word(), purpose, takesArguments() ? ": " + arguments : "");
    }

    ConfigException misuse() {
        return new ConfigException(("Write " + word() + " " + arguments).strip());
    }

    private String word() {
        return "/" + name().toLowerCase(Locale.ROOT);
    }
}
