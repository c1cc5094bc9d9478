package dev.turnout.wire.internal.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.wire.Usage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.DeflaterInputStream;
import org.junit.jupiter.api.Test;

class PromptSizeTest {
    private static final String LONG = "word ".repeat(40_000);
    private static final String PIXEL =
            "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

    private final Map<String, String> store = new HashMap<>();

    private static PromptSize size(String model, String fields) {
        return Trip.from(Trip.MESSAGES, "'max_tokens':9," + fields)
                .to(Trip.MESSAGES, model)
                .request()
                .prompt()
                .get();
    }

    private static String says(String content) {
        return "'messages':[{'role':'user','content':" + content + "}]";
    }

    private long bound(String fields) {
        return bound("claude-opus-4-8", fields);
    }

    private long bound(String model, String fields) {
        return size(model, fields).atMost(keys -> store);
    }

    private void report(String fields, long tokens) {
        store.putAll(size("claude-opus-4-8", fields).reported(Usage.of(tokens, 1)));
    }

    private static String pdf(byte[] file) {
        return says("[{'type':'document','source':{'type':'base64','media_type':'application/pdf','data':'"
                + Base64.getEncoder().encodeToString(file) + "'}}]");
    }

    private static String stream(String dictionary, String content) throws IOException {
        byte[] packed = new DeflaterInputStream(new ByteArrayInputStream(content.getBytes(ISO_8859_1))).readAllBytes();
        return "1 0 obj\n<<" + dictionary + " /Filter /FlateDecode>>\nstream\n" + new String(packed, ISO_8859_1)
                + "\nendstream\nendobj\n";
    }

    @Test
    void unseenTextCountsATokenForEachByte() {
        assertThat(bound(says("'" + LONG + "'"))).isBetween(202_048L, 202_200L);
    }

    @Test
    void aPrefixKeepsItsReportedSizeWhileCacheMarkersAndTheBillingHeaderChange() {
        String system =
                "'system':[{'type':'text','text':'x-anthropic-billing-header: cch=%s'},{'type':'text','text':'Be brief.'}],";
        report(
                system.formatted("1")
                        + says("[{'type':'text','text':'" + LONG + "','cache_control':{'type':'ephemeral'}}]"),
                40_000);

        String next = system.formatted("2") + "'messages':[{'role':'user','content':'" + LONG
                + "'},{'role':'assistant','content':'ok'},{'role':'user','content':'" + "y".repeat(500) + "'}]";

        assertThat(bound(next)).isBetween(40_500L, 40_800L);
        assertThat(bound("claude-haiku-4-5", next)).as("on another model").isGreaterThan(200_000);
        assertThat(bound(next.replace("Be brief.", "Be wordy.")))
                .as("behind other instructions")
                .isGreaterThan(200_000);
    }

    @Test
    void aReplacedQuestionLeavesTheTextBeforeItKnown() {
        report(says("'" + LONG + "Who?'"), 40_000);

        assertThat(bound(says("'" + LONG + "When?'"))).isBetween(40_000L, 42_200L);
    }

    @Test
    void whatAReportMayHaveLeftOutIsCountedAgain() {
        String deferred = "'tools':[{'name':'t','defer_loading':true,'description':'" + "d".repeat(9000)
                + "','input_schema':{}}]," + says("'" + LONG + "'");
        String cleared = "'context_management':{'edits':[{'type':'clear_tool_uses'}]}," + says("'" + LONG + "'");
        report(deferred, 40_000);
        report(cleared, 100);

        assertThat(bound(deferred)).isBetween(49_000L, 49_300L);
        assertThat(bound(cleared)).isGreaterThan(200_000);
    }

    @Test
    void anImageCountsByItsPixelsOrElseAsTheModelsLargest() {
        String image = says("[{'type':'image','source':{'type':'base64','media_type':'image/png','data':'%s'}}]");

        assertThat(bound(image.formatted(PIXEL))).isBetween(2048L, 2200L);
        assertThat(bound(image.formatted("A".repeat(500_000)))).isBetween(6848L, 7000L);
        assertThat(bound("gpt-4o-mini", image.formatted(PIXEL))).isGreaterThan(48_169);
    }

    @Test
    void aPdfCountsItsPagesAndItsTextEvenWhereTheyAreCompressed() throws IOException {
        String file = "%PDF-1.7\n" + stream("/Type /ObjStm", "<</Type/Pages>>" + "<</Type /Page>>".repeat(30))
                + stream("", "BT (" + "a".repeat(50_000) + ") Tj ET")
                + stream("/Subtype /Image", "BT (" + "a".repeat(900_000));

        assertThat(bound(pdf(file.getBytes(ISO_8859_1)))).isBetween(30 * 4800 + 50_000L, 30 * 4800 + 53_000L);
        assertThat(bound(pdf(("%PDF-1.7 /Encrypt" + " ".repeat(10_000)).getBytes(ISO_8859_1))))
                .isGreaterThan(160_000);
    }

    @Test
    void contentThatOnlyTheProviderHoldsHasNoBoundUntilItIsReported() {
        String byId = says("[{'type':'document','source':{'type':'file','file_id':'file_1'}}]");
        assertThat(bound(byId)).isGreaterThan(10_000_000);

        report(byId, 7000);

        assertThat(bound(byId)).isBetween(7000L, 7100L);
    }
}
