package dev.turnout.delegation;

import dev.turnout.delegation.internal.tools.Bench;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A repository whose test fails, and a ladder of two scripted models. */
abstract class Laddered extends Nursery {
    static final String CHECK = "sh test_answer.sh";
    static final String FIX = "echo 42 > answer.txt";

    @BeforeEach
    void plantProject() throws Exception {
        Bench.assumeBubblewrap();
        ladder("");
        write(project.resolve("answer.txt"), "0\n");
        write(project.resolve("notes.txt"), "one\ntwo\nthree\nfour\nfive\n");
        write(project.resolve(".gitignore"), ".venv/\nnode_modules/\n");
        write(
                project.resolve("test_answer.sh"),
                "grep -qx 42 answer.txt || { echo \"FAIL: got $(cat answer.txt)\"; exit 1; }\n");
        Sh.commitAll(project, folder);
    }

    /** With further keys for the section, each on a line that begins with two spaces, and then further sections. */
    void ladder(String more) throws IOException {
        configure("""
                delegation:
                  backend: model_map
                  ladder: [fast, deep]
                  backends:
                    model_map:
                      options:
                        - {name: fast, description: d, model: small, AT, price: {input: 1, output: 1}}
                        - {name: deep, description: d, model: large, AT, price: {input: 50, output: 50}}
                        - {name: private, description: d, model: own, AT, price: {input: 0, output: 0}}
                """ + more);
    }

    /** Queues a go of a model for each command: it runs that, and says that all is well. */
    void goes(String model, String... commands) {
        for (String command : commands) {
            provider.enqueue(
                    model,
                    shell(command).usage(1000, 0),
                    FakeReply.text("The tests pass.").usage(1000, 0));
        }
    }

    static ObjectNode task(String check) {
        return Json.object().put("goal", "Make the answer right").put("check", check);
    }

    JsonNode run(ObjectNode task) {
        return only(call(task.toString().replace("'", "\\u0027")));
    }

    String read(String path) throws IOException {
        return Files.readString(project.resolve(path)).strip();
    }

    String sh(String script) throws Exception {
        return Sh.run(project, folder, script);
    }

    static List<String> attempts(JsonNode result) {
        return result.path("attempts")
                .valueStream()
                .map(attempt -> fields(attempt, "label", "model", "cost_usd", "passed"))
                .toList();
    }

    /** What a model's last command printed. */
    String printedTo(String model) {
        return lastResult(provider.requests(model).getLast());
    }
}
