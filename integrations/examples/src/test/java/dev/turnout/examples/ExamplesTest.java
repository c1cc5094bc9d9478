package dev.turnout.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The pom gives these a dummy key and a home of their own. Their prices are the built-in ones. */
class ExamplesTest extends Rigged {
    private static List<String> printed(Executable example) throws Throwable {
        PrintStream before = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true, UTF_8));
        try {
            example.execute();
        } finally {
            System.setOut(before);
        }
        return bytes.toString(UTF_8).lines().toList();
    }

    @Test
    void plainJava() throws Throwable {
        assertThat(printed(() -> PlainJavaExample.main(new String[] {rig.providerUrl})))
                .containsExactly("gpt-5-mini is done.", "weak $0.00036");
    }

    @Test
    void langChain4j() throws Throwable {
        assertThat(printed(() -> LangChain4jExample.main(new String[] {rig.providerUrl})))
                .containsExactly("gpt-5 is done.", "strong $0.0018");
    }

    @Test
    void springAi() throws Throwable {
        String[] args = {"--spring.ai.openai.base-url=" + rig.providerUrl, "--spring.main.banner-mode=off"};

        assertThat(printed(() -> SpringAiExample.main(args)))
                .contains("weak $0.00072", "strong $0.0018", "gpt-5 is done.");
    }
}
