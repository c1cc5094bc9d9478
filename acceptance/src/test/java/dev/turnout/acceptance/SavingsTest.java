package dev.turnout.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.internal.Json;
import io.airlift.compress.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code turnout savings} on made-up transcripts, with the traps of each client's files. */
class SavingsTest {
    private static final String OPUS = "claude-opus-4-8";

    @TempDir
    Path home;

    @TempDir
    Path files;

    private void write(String name, String... lines) throws IOException {
        Path file = files.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream raw = Files.newOutputStream(file);
                OutputStream out = name.endsWith(".zst") ? new ZstdOutputStream(raw) : raw) {
            out.write(String.join("\n", lines).replace('\'', '"').getBytes(UTF_8));
        }
    }

    private static String reply(String id, String model, String usage) {
        return "{'type':'assistant','timestamp':'2026-12-01T10:00:00Z','cwd':'/shop','message':{'id':'" + id
                + "','model':'" + model + "','content':[{'type':'text','text':'PRIVATE'}],'usage':{" + usage + "}}}";
    }

    private static String totals(int input, int cached, int output) {
        return "{'timestamp':'2026-12-02T10:00:00Z','type':'event_msg','payload':{'type':'token_count','info':{'total_token_usage':{'input_tokens':%d,'cached_input_tokens':%d,'output_tokens':%d,'reasoning_output_tokens':1}}}}"
                .formatted(input, cached, output);
    }

    private JsonNode savings(String... flags) {
        Command result = Command.run(
                home,
                Map.of(),
                Stream.concat(Stream.of("savings", files.toString(), "--json"), Stream.of(flags))
                        .toArray(String[]::new));
        assertThat(result.out()).as(result.err()).doesNotContain("PRIVATE");
        assertThat(home).isEmptyDirectory();
        return Json.MAPPER.readTree(result.out());
    }

    @Test
    void eachOfClaudeCodesRepliesCountsOnce() throws IOException {
        String prompt =
                "'input_tokens':10,'cache_creation_input_tokens':300,'cache_creation':{'ephemeral_5m_input_tokens':100,'ephemeral_1h_input_tokens':200},'output_tokens':";
        write(
                "p/a.jsonl",
                "\uFEFF" + reply("m1", OPUS, prompt + 1),
                "{'type':'novel'}",
                "",
                reply("m1", OPUS, prompt + 50) + "\r",
                "{'type':'assistant','mess");
        write(
                "p/b.jsonl",
                reply("m1", OPUS, prompt + 1),
                reply(
                        "m2",
                        OPUS,
                        "'input_tokens':1,'iterations':[{'type':'message','input_tokens':1},{'type':'advisor_message','model':'"
                                + OPUS + "','input_tokens':1000}]"));
        write(
                "p/a/subagents/agent-1.jsonl",
                reply("m1", OPUS, prompt + 50),
                reply("m3", OPUS, "'cache_read_input_tokens':2000"));

        JsonNode found = savings();

        assertThat(found.at("/total/usage").toString())
                .isEqualTo(
                        "{'input':1011,'cache_read':2000,'cache_write':100,'cache_write_1h':200,'output':50,'reasoning':0}"
                                .replace('\'', '"'));
        assertThat(found.at("/total/cost_usd").decimalValue()).isEqualByComparingTo("0.00993");
        assertThat(found.at("/by_agent/1/calls").asInt()).isOne();
        assertThat(found.path("damaged_lines").asInt()).isZero();
        assertThat(savings("--since", "2026-12-05").at("/total/calls").asInt()).isZero();
    }

    @Test
    void aCompactionIsFoundInTheTotalThatAForkInherits() throws IOException {
        String total = "{'type':'cost-state','sessionId':'%s','startTime':7,'modelUsage':{'" + OPUS
                + "[1m]':{'inputTokens':%d,'cacheCreationEphemeral1hInputTokens':0}}}";
        String first = reply("m1", OPUS, "'input_tokens':10");
        write("a.jsonl", first.replace("'cwd'", "'sessionId':'a','cwd'"), total.formatted("a", 10));
        write("b.jsonl", first.replace("'cwd'", "'sessionId':'b','cwd'"), total.formatted("b", 510));

        assertThat(savings().at("/total/usage/input").asInt()).isEqualTo(510);
    }

    @Test
    void codexsTotalsAndForksCountOnce() throws IOException {
        String context = "{'type':'turn_context','payload':{'model':'gpt-5.5'}}";
        String[] parent = {
            "{'type':'session_meta','payload':{'id':'a'}}",
            context,
            totals(100, 0, 10),
            totals(100, 0, 10),
            totals(300, 90, 30)
        };
        write("sessions/rollout-1-a.jsonl", parent);
        write("archived_sessions/rollout-1-a.jsonl.zst", parent);
        write(
                "sessions/rollout-2-b.jsonl.zst",
                "{'type':'session_meta','payload':{'id':'b','forked_from_id':'a'}}",
                context,
                totals(100, 0, 10),
                totals(300, 90, 30),
                totals(700, 290, 35));

        JsonNode usage = savings().at("/total/usage");

        assertThat(Stream.of("input", "cache_read", "output")
                        .map(field -> usage.path(field).asInt()))
                .containsExactly(410, 290, 35);
    }

    @Test
    void theRouteIsRepricedWithTheCacheThatItLosesAndAnUnknownModelHasNoCost() throws IOException {
        String failure =
                "{'type':'user','message':{'content':[{'type':'tool_result','tool_use_id':'t','is_error':true,'content':'out of memory'}]}}";
        write(
                "a.jsonl",
                reply("m1", OPUS, "'cache_creation_input_tokens':100000"),
                failure,
                reply("m2", OPUS, "'cache_read_input_tokens':100000"));
        write("b.jsonl", reply("m3", "homegrown", "'input_tokens':5"));

        JsonNode found = savings();

        // Haiku writes the prompt for $0.125, and Opus then has to write it again, for $0.625.
        assertThat(found.path("repriced")
                        .valueStream()
                        .map(row -> row.path("cost_usd").asDouble()))
                .containsExactly(0.675, 0.75, 0.135);
        assertThat(found.at("/total/cost_usd").isNull()).isTrue();
        assertThat(found.path("conclusion").toString())
                .contains("This is repricing", "API equivalents", "turnout eval --from-git");
    }
}
