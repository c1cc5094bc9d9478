package dev.turnout.cli.internal;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Print tab completion for bash and zsh: source <(turnout completion)")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .println(AutoComplete.bash("turnout", spec.root().commandLine()));
    }
}
