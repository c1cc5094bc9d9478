package dev.turnout.cli.internal.chat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What follows a command's name. Each reading takes its words away. */
final class CommandArguments {
    private final SlashCommand command;
    private final List<String> words;

    CommandArguments(SlashCommand command, String text) {
        this.command = command;
        this.words = new ArrayList<>(text.isEmpty() ? List.of() : List.of(text.split("\\s+")));
    }

    boolean flag(String name) {
        return words.removeIf(name::equalsIgnoreCase);
    }

    Optional<String> value(String name) {
        for (int i = 0; i < words.size() - 1; i++) {
            if (words.get(i).equalsIgnoreCase(name)) {
                words.remove(i);
                return Optional.of(words.remove(i));
            }
        }
        return Optional.empty();
    }

    /** The one word that is left, if any is. */
    Optional<String> last() {
        if (words.size() > 1 || words.stream().anyMatch(word -> word.startsWith("-"))) {
            throw command.misuse();
        }
        return words.stream().findFirst();
    }
}
