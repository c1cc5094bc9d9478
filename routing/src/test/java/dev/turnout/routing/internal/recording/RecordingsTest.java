package dev.turnout.routing.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.Usage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordingsTest {
    private static final String A = "{\"id\":\"a\",\"messages\":[{\"role\":\"user\",\"content\":\"hé\"}]}";
    private static final String B = "{\"id\":7,\"runs\":[{\"model\":\"m\",\"score\":1,\"cost_usd\":0.10}]}";

    @TempDir
    Path folder;

    private List<RecordedTask> read(String text) throws IOException {
        return Recordings.readAll(Files.writeString(folder.resolve("runs.jsonl"), text));
    }

    @Test
    void lineEndsMarksAndBlankLinesChangeNothing() throws IOException {
        List<RecordedTask> clean = read(A + "\n" + B + "\n");
        assertThat(clean).extracting(RecordedTask::id).containsExactly("a", "7");
        assertThat(clean.getFirst().opening().messages()).containsExactly(Message.of(Role.USER, "hé"));
        assertThat(read("\uFEFF" + A + "\r\n\r\n \t\r\n" + B)).isEqualTo(clean);
        assertThat(read("\uFEFF\r\n" + A + "\n\uFEFF" + B + "\n\n")).isEqualTo(clean);
    }

    @Test
    void readsAFolderOfPlainAndGzippedFiles() throws IOException {
        Files.writeString(folder.resolve("2.JSONL"), B);
        Files.writeString(folder.resolve("notes.txt"), "not a recording");
        Path zipped = folder.resolve("1.jsonl.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(zipped))) {
            out.write(A.getBytes(UTF_8));
        }
        assertThat(Recordings.readAll(folder)).extracting(RecordedTask::id).containsExactly("a", "7");

        Files.write(zipped, Arrays.copyOf(Files.readAllBytes(zipped), 30));
        assertThatThrownBy(() -> Recordings.readAll(folder))
                .hasMessageContaining("1.jsonl.gz, line 1: the file is damaged");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id": | this is not valid JSON
            {"id":"x"} {"id":"y"} | this is not valid JSON
            [] | the line must be a JSON object
            {} | id must be a string
            {"id":"a"} | the id repeats
            {"id":"x","version":2} | version is not 1
            {"id":"x","runs":{}} | runs must be an array
            {"id":"x","runs":[{"model":"m","score":80}]} | runs[0].score must be a number from 0 to 1.
            {"id":"x","runs":[{"model":"m","cost_usd":1e-999999999}]} | runs[0].cost_usd must be a number
            {"id":"x","runs":[{"model":"m"},{"model":"m"}]} | runs[1].model must be a model that has no other run
            {"id":"x","runs":[{"model":"m","messages":[{"role":"tool"}]}]} | runs[0].messages[0].tool_call_id
            """)
    void namesABadLine(String line, String complaint) {
        assertThatThrownBy(() -> read(A + "\r\n\r\n" + line))
                .isInstanceOf(RecordingException.class)
                .hasMessageContaining("runs.jsonl, line 3: " + complaint);
    }

    @Test
    void namesAnotherEncoding() throws IOException {
        Path file = Files.writeString(folder.resolve("runs.jsonl"), A, UTF_16);
        assertThatThrownBy(() -> Recordings.readAll(file)).hasMessageContaining("line 1: this is not UTF-8");
    }

    @Test
    void refusesALinePastTheLimit() throws IOException {
        byte[] bytes = new byte[(2 << 20) + 2];
        bytes[1 << 20] = '\n';
        LineReader lines = new LineReader(new ByteArrayInputStream(bytes), 1 << 20);
        assertThat(lines.next()).hasSize(1 << 20);
        assertThatThrownBy(lines::next).hasMessageContaining("longer than 1 MiB");
    }

    @Test
    void readsWhatItWrote() throws IOException {
        Message calls = new Message(
                Role.ASSISTANT,
                List.of(
                        new Part.Reasoning("hm", null),
                        new Part.ToolCall("1", "ls", "{}"),
                        new Part.ToolCall("2", "ls", "{\"a\":1}")));
        Message results = new Message(
                Role.USER,
                List.of(new Part.ToolResult("1", "ok"), new Part.ToolResult("2", List.of(new Part.Text("no")), true)));
        Message attachments = new Message(
                Role.USER,
                List.of(
                        new Part.Text("see"),
                        new Part.Image("data:image/png;base64,AAAA", null),
                        new Part.Document("data:application/pdf;base64,AAAA", "a.pdf"),
                        new Part.Document("https://example.com/b.pdf", null)));
        List<RecordedMessage> messages = List.of(
                new RecordedMessage(calls, "small", new Usage(1, 2, 3, 4, 6, 5), new BigDecimal("0.001"), false),
                RecordedMessage.of(results),
                new RecordedMessage(attachments, null, null, null, true),
                new RecordedMessage(Message.of(Role.ASSISTANT, "done"), "large", null, null, false));
        RecordedTask task = new RecordedTask(
                "t",
                "live",
                List.of(new Tool("ls", "Lists.", "{\"type\":\"object\"}")),
                List.of(Message.of(Role.USER, "go\n")),
                List.of(new RecordedRun("auto", null, new BigDecimal("0.25"), messages)));
        assertThat(read(new String(Recordings.line(task), UTF_8))).containsExactly(task);
    }

    @Test
    void aScriptedGreetingBelongsToTheOpening() {
        Path file = Path.of(System.getProperty("turnout.shared", "absent"), "data", "tau2-airline.jsonl.gz");
        assumeTrue(Files.exists(file));
        assertThat(Recordings.readAll(file))
                .hasSize(35)
                .allSatisfy(task -> assertThat(task.opening().messages())
                        .extracting(Message::role)
                        .containsExactly(Role.SYSTEM, Role.ASSISTANT, Role.USER));
    }
}
