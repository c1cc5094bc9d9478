package dev.turnout.routing.internal.signals;

import static dev.turnout.routing.internal.strategy.Script.task;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.internal.config.ConfigNode;
import dev.turnout.routing.internal.config.ConfigSource;
import dev.turnout.routing.internal.config.ConfigTable;
import dev.turnout.routing.internal.strategy.Script;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalsTest {
    private static ToolSemantics builtIn() {
        ConfigTable empty =
                ConfigTable.of((ConfigNode.Mapping) ConfigNode.of(Map.of()), ConfigSource.inCode(warning -> {}));
        return ToolSemantics.read(empty.get("tool_semantics"));
    }

    private static Signals of(Script script) {
        return Signals.of(script.messages(), 3, builtIn());
    }

    private static Script deep() {
        return task().user("a").user("b").user("c");
    }

    private static String activity(Signals signals) {
        if (signals.production() > 0) {
            return "change";
        }
        return signals.exploring() ? "look" : signals.spinning() ? "other" : "new";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '~', textBlock = """
            echo hi > notes.txt ¦ change
            sort a>>b ¦ change
            make &> build.log ¦ change
            cat <<'EOF'\\nrm -rf /\\nEOF ¦ change
            make | tee log ¦ change
            sed -i.bak s/a/b/ f ¦ change
            perl -pi -e s/a/b/ f ¦ change
            cd src && FOO=1 /bin/RM a ¦ change
            ls | xargs -0 rm ¦ change
            bash -lc 'mkdir -p out' ¦ change
            git apply fix.patch ¦ change
            cargo fmt ¦ change
            python3 -c "open('f','w').write('x')" ¦ change
            ls > /dev/null 2>&1 ¦ look
            ls &>/dev/null ¦ look
            ls 2> errors.txt ¦ look
            grep 'a > b; rm c' f ¦ look
            grep x <<< "$v" ¦ look
            ls # then rm it ¦ look
            sed -n 1,5p f ¦ look
            git --no-pager log ¦ look
            env ¦ look
            echo done >&2 ¦ other
            echo x > /dev/null ¦ other
            git apply --check fix.patch ¦ other
            black --check . ¦ other
            pip install requests ¦ other
            echo "unclosed \\ ¦ other
            """)
    void readsCommandLines(String command, String activity) {
        assertThat(activity(of(deep().shell(command.replace("\\n", "\n"), "done"))))
                .isEqualTo(activity);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            Edit ¦ {} ¦ change
            edit_file ¦ {} ¦ change
            str_replace_based_edit_tool ¦ {"command": "view"} ¦ look
            Glob ¦ {} ¦ look
            write_todos ¦ {} ¦ look
            Agent ¦ {} ¦ new
            exec_command ¦ {"cmd": "apply_patch <<'P'"} ¦ change
            execute ¦ {"command": "cat a"} ¦ look
            shell ¦ {"command": ["bash", "-lc", "touch a"]} ¦ change
            shell ¦ touch a ¦ change
            bash ¦ {"command": 7} ¦ other
            bash ¦ '' ¦ other
            get_order ¦ {} ¦ other
            """)
    void readsEachClientsTools(String tool, String arguments, String activity) {
        assertThat(activity(of(deep().tool(tool, arguments, "done")))).isEqualTo(activity);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '~', textBlock = """
            java.lang.OutOfMemoryError: Java heap space ¦ 1
            Traceback (most recent call last):\\n  File "a.py" ¦ 0.7
            [INFO] BUILD FAILURE ¦ 0.7
            [ERROR] /a/B.java:[3,9] cannot find symbol ¦ 0.7
            [WARNING] /a/B.java:[3,9] unchecked cast ¦ 0
            FAILURE: Build failed with an exception. ¦ 0.7
            npm error Missing script: "tset" ¦ 0.7
            Tests:       2 failed, 3 passed ¦ 0.7
            \033[31merror\033[0m[E0308]: mismatched types ¦ 0.7
            test result: FAILED. 0 passed; 1 failed ¦ 0.7
            --- FAIL: TestAdd (0.00s) ¦ 0.7
            ./main.go:7:2: undefined: x ¦ 0.7
            panic: no\\n\\ngoroutine 1 [running]: ¦ 0.7
            a.c:1:2: error: expected ';' ¦ 0.7
            java.lang.IllegalStateException: x\\n\tat a.B.c(B.java:1) ¦ 0.7
            TypeError: x\\n    at f (a.js:1:2) ¦ 0.7
            <tool_use_error>String to replace not found</tool_use_error> ¦ 0.7
            apply_patch verification failed: no match ¦ 0.7
            unsupported call: spawn_agent ¦ 0.7
            Could not find oldString in the file. ¦ 0.7
            Error: String not found in file ¦ 0.7
            Error: frob is not a valid tool, try one of ¦ 0.7
            Wall time: 1\\nProcess exited with code 3 ¦ 0.3
            out\\n[Command failed with exit code 3] ¦ 0.3
            FAIL: add(2,2) != 4 ¦ 0.3
            Process exited with code 0 ¦ 0
            [INFO] BUILD SUCCESS ¦ 0
            Error: Order not found ¦ 0
            """)
    void ratesOutput(String output, double severity) {
        assertThat(of(task().shell("./run", output.replace("\\n", "\n"))).severity())
                .isEqualTo(severity);
    }

    @Test
    void contentThatMentionsAnErrorIsNoFailure() {
        String log = "Traceback (most recent call last):\nMemoryError\nexit code 1";

        assertThat(of(task().tool("Read", "{}", log)).severity()).isZero();
        assertThat(of(task().tool("Edit", "{}", log)).severity()).isZero();
        assertThat(of(task().tool("grep", "{}", "a.py:3: raise MemoryError")).severity())
                .isZero();
        assertThat(of(task().shell("cd logs && cat a.log | sort", log)).severity())
                .isZero();
        assertThat(of(task().shell("python a.py | tail", log)).severity()).isEqualTo(1);
    }

    @Test
    void aReadThatItselfFailsIsOne() {
        assertThat(List.of(
                        task().shell("cat a b", "text\ncat: b: No such file or directory"),
                        task().shell("rg x", "[stderr] /bin/bash: line 1: rg: command not found"),
                        task().shell("rg x", "sh: 1: rg: not found"),
                        task().shell("find /", "Command timed out"),
                        task().tool("read", "{}", "File not found: /a"),
                        task().tool("read_file", "{}", "Error: File '/a' not found"),
                        task().tool("read_file", "{}", "ValueError: no such id"),
                        task().tool("invalid", "{}", "Unknown tool"),
                        task().then(new Message(Role.USER, List.of(new Part.ToolResult("x", List.of(), true))))))
                .allSatisfy(script -> assertThat(of(script).severity()).isEqualTo(0.7));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            ValueError: row 1 of /a/b ¦ ValueError: row 22 of /c ¦ true
            ValueError: bad date ¦ ValueError: bad name ¦ false
            [INFO] BUILD FAILURE\\nA.java:[1,2] no x ¦ [INFO] BUILD FAILURE\\nA.java:[5,2] no x\\n3 s ¦ true
            [INFO] BUILD FAILURE\\nA.java:[1,2] no x ¦ [INFO] BUILD FAILURE\\nA.java:[1,2] no y ¦ false
            npm ERR! missing script ¦ npm ERR! bad version ¦ false
            exit code 1 ¦ exit code 1 ¦ false
            """)
    void knowsTheSameFailureTwice(String first, String second, boolean repeated) {
        Script script = task().shell("./a", first.replace("\\n", "\n")).shell("./a", second.replace("\\n", "\n"));

        assertThat(of(script).repeatedFailure()).isEqualTo(repeated);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', textBlock = """
            5 passed, 0 failed ¦ true
            ok  \texample.com/a ¦ true
            ✓ ¦ true
            Tests run: 4, Failures: 0, Errors: 0 ¦ true
            5 passed, 10 failed ¦ false
            5 passed, 1 error ¦ false
            cache bypassed ¦ false
            """)
    void knowsPassingTests(String output, boolean passed) {
        assertThat(of(task().shell("./test", output)).testsPassed()).isEqualTo(passed);
        assertThat(of(task().shell("./test", output).shell("./x", "exit code 1"))
                        .testsPassed())
                .isFalse();
    }

    @Test
    void looksOnlyAtTheWindowAndAtBothEndsOfLongOutput() {
        Script failed = task().shell("./a", "x".repeat(2_000_000) + "\nValueError: x");

        assertThat(of(failed.shell("./b", "1").shell("./c", " ").shell("./d", "2"))
                        .severity())
                .isEqualTo(0.7);
        assertThat(of(failed.shell("./b", "1").shell("./c", "2").shell("./d", "3"))
                        .severity())
                .isZero();
    }

    @Property(tries = 300, seed = "3")
    void anyCommandAndOutputGiveAScore(@ForAll @Size(max = 30) List<@IntRange(max = 17) Integer> pieces) {
        List<String> alphabet = List.of(
                "'", "\"", "\\", ">", "<", "&", "|", "\n", " ", "#", "(", "sh -c ", "cat ", "2", "error:", "İ", "✓",
                "-");
        String text = pieces.stream().map(alphabet::get).collect(Collectors.joining());
        Signals signals = of(deep().shell(text, text).shell(text, text));

        assertThat(signals.score()).isBetween(-1.0, 1.0);
        assertThat(signals.repeatedFailure() && signals.testsPassed()).isFalse();
    }
}
