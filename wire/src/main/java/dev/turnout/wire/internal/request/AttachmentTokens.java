package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.model.ModelTable;
import dev.turnout.wire.internal.request.codec.RequestView;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** The most tokens that an image or a file can come to, which its bytes do not tell. */
final class AttachmentTokens {
    /** For a file that cannot be measured. A page can be compressed to a few hundred bytes. */
    private static final long FILE_TOKENS_PER_BYTE = 16;

    /** The smallest patch that a known model uses, in pixels, and a bound on the tokens of one. */
    private static final int PATCH = 28;

    private static final int TOKENS_PER_PATCH = 3;
    private static final String PNG_IN_BASE64 = "iVBORw0KGg";
    private static final int PNG_HEADER_IN_BASE64 = 32;

    /** What the smallest image may cost a model, and the largest. */
    private record ImageRule(Pattern model, long small, long most) {}

    private static final List<ImageRule> RULES = ModelTable.section("image_tokens")
            .valueStream()
            .map(row -> new ImageRule(
                    ModelTable.modelPattern(row),
                    row.required("small").longValue(),
                    row.required("most").longValue()))
            .toList();

    private AttachmentTokens() {}

    static long atMost(RequestView.Attachment attachment, Node block, String model) {
        return attachment.image() ? image(attachment.data(), model) : file(block, attachment.data(), model);
    }

    /** A PNG has its width and height at a fixed place. Any other image counts as the largest. */
    private static long image(String data, String model) {
        ImageRule rule = rule(model);
        int start = data.indexOf(',') + 1;
        byte[] header = data.startsWith(PNG_IN_BASE64, start) && data.length() >= start + PNG_HEADER_IN_BASE64
                ? decode(data.substring(start, start + PNG_HEADER_IN_BASE64))
                : new byte[0];
        if (header.length < 24) {
            return rule.most();
        }
        ByteBuffer fields = ByteBuffer.wrap(header);
        long patches = Math.ceilDiv(Integer.toUnsignedLong(fields.getInt(16)), PATCH)
                * Math.ceilDiv(Integer.toUnsignedLong(fields.getInt(20)), PATCH);
        return Math.min(rule.most(), rule.small() + patches * TOKENS_PER_PATCH);
    }

    /** A page of a PDF is read both as text and as an image. The block's other fields, such as a title, are text. */
    private static long file(Node block, String data, String model) {
        byte[] bytes = data.startsWith("http") ? new byte[0] : decode(data.substring(data.indexOf(',') + 1));
        if (bytes.length == 0) {
            return PromptSize.UNKNOWN;
        }
        long content = PdfSize.of(bytes)
                .map(pdf -> pdf.pages() * rule(model).most() + pdf.textBytes())
                .orElse(bytes.length * FILE_TOKENS_PER_BYTE);
        return content + block.length() - data.length();
    }

    private static ImageRule rule(String model) {
        return RULES.stream()
                .filter(rule -> rule.model().matcher(model).find())
                .findFirst()
                .orElseThrow();
    }

    private static byte[] decode(String base64) {
        try {
            return Base64.getMimeDecoder().decode(base64);
        } catch (IllegalArgumentException notBase64) {
            return new byte[0];
        }
    }
}
