package dev.turnout.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.cli.internal.common.ProcessEnvironment;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class MainTest {
    private static final ProcessEnvironment NONE = new ProcessEnvironment(Map.of());

    private static String output(CommandLine command, String... arguments) {
        StringWriter text = new StringWriter();
        int exit = command.setOut(new PrintWriter(text))
                .setErr(new PrintWriter(text))
                .execute(arguments);
        return exit + ": " + text;
    }

    @ParameterizedTest
    @CsvSource({
        "--help, Run the gateway.",
        "serve --help, --dry-run",
        "keys create -h, --allowance",
        "srve, Did you mean: turnout serve",
        "serve --prot 1, Unknown option",
        "completion, --routing-log-file"
    })
    void readingOnlyTheNeededCommandsChangesNothing(String line, String expected) {
        String[] arguments = line.split(" ", -1);

        assertThat(output(Main.commandLine(NONE, List.of(arguments)), arguments))
                .contains(expected)
                .isEqualTo(output(Main.commandLine(NONE), arguments));
    }
}
