package dev.turnout.wire.internal.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Upper bounds on the pages and the text of a PDF, from one pass over its streams. A PDF library would give exact
 * figures, but would build a caller's whole document in the gateway's heap, outside any budget.
 */
record PdfSize(long pages, long textBytes) {
    private static final int MOST_INFLATED_PER_STREAM = 2 << 20;
    private static final long MOST_INFLATED = 64L << 20;
    private static final int LONGEST_DICTIONARY = 2048;
    private static final Pattern STREAM = Pattern.compile("(?<!end)stream\\r?\\n");
    private static final Pattern PAGE = Pattern.compile("/Type\\s{0,9}/Page(?![A-Za-z])");
    private static final Pattern NO_TEXT =
            Pattern.compile("/Subtype\\s{0,9}/(?:Image|Type1C|CIDFontType0C|OpenType|XML)|/Length1|/XRef");
    private static final Pattern OTHER_FILTER = Pattern.compile("/(?:ASCII85|ASCIIHex|LZW|RunLength)Decode");
    private static final Pattern TEXT_OBJECT = Pattern.compile("(?<![A-Za-z])BT(?![A-Za-z])");

    /** Empty for any other file, and for a PDF that is encrypted or packed in a way that this does not read. */
    static Optional<PdfSize> of(byte[] file) {
        String pdf = new String(file, ISO_8859_1);
        if (!pdf.startsWith("%PDF-") || pdf.contains("/Encrypt")) {
            return Optional.empty();
        }
        long pages = PAGE.matcher(pdf).results().count();
        long text = 0;
        long inflated = 0;
        Matcher stream = STREAM.matcher(pdf);
        int end = 0;
        while (stream.find(end)) {
            String before = pdf.substring(Math.max(end, stream.start() - LONGEST_DICTIONARY), stream.start());
            String dictionary = before.substring(Math.max(0, before.lastIndexOf(" obj")));
            end = pdf.indexOf("endstream", stream.end());
            end = end < 0 ? pdf.length() : end;
            if (NO_TEXT.matcher(dictionary).find()) {
                continue;
            }
            String content = dictionary.contains("/FlateDecode")
                    ? inflate(file, stream.end(), end)
                    : pdf.substring(stream.end(), end);
            if (content == null || OTHER_FILTER.matcher(dictionary).find() || inflated > MOST_INFLATED) {
                return Optional.empty();
            }
            inflated += content.length();
            pages += dictionary.contains("/ObjStm")
                    ? PAGE.matcher(content).results().count()
                    : 0;
            text += TEXT_OBJECT.matcher(content).find() ? stringBytes(content) : 0;
        }
        return Optional.of(new PdfSize(Math.max(1, pages), text));
    }

    private static @Nullable String inflate(byte[] file, int from, int to) {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(file, from, to - from))) {
            byte[] content = in.readNBytes(MOST_INFLATED_PER_STREAM);
            return content.length == MOST_INFLATED_PER_STREAM ? null : new String(content, ISO_8859_1);
        } catch (IOException broken) {
            return null;
        }
    }

    /** The characters of a page's strings, which stand in round brackets, or as hex digits in angle brackets. */
    private static long stringBytes(String content) {
        long literal = 0;
        long hex = 0;
        int depth = 0;
        boolean inHex = false;
        boolean escaped = false;
        for (int i = 0; i < content.length(); i++) {
            char c = content.charAt(i);
            if (depth > 0) {
                literal++;
                depth += escaped ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
                escaped = !escaped && c == '\\';
            } else if (c == '(') {
                depth = 1;
            } else {
                inHex = c == '<' || (inHex && c != '>');
                hex += inHex ? 1 : 0;
            }
        }
        return literal + hex / 2;
    }
}
