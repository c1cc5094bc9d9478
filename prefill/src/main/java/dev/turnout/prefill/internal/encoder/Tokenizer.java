package dev.turnout.prefill.internal.encoder;

import static java.nio.charset.StandardCharsets.UTF_8;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.turnout.wire.internal.Texts;
import java.util.Arrays;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Hugging Face's tokenizer, through DJL's binding alone. DJL's own {@code HuggingFaceTokenizer} is avoided on purpose:
 * creating one asks the cloud's metadata service who we are, and reports that to Amazon.
 */
final class Tokenizer implements AutoCloseable {
    private static final TokenizersLibrary NATIVE = TokenizersLibrary.LIB;
    private static final Logger DJL_LOG = Logger.getLogger("ai.djl");

    /** No token is near this long on average, so the rest of a huge prompt need not be read. */
    private static final int CHARS_PER_TOKEN = 16;

    private final long handle;
    private final Template template;
    private final int maxLength;
    private final long[] closing;

    Tokenizer(String json, Template template, int maxLength) {
        // Beside a GPU, DJL would download another build of the library that its jar already holds.
        System.getProperties().putIfAbsent("RUST_FLAVOR", "cpu");
        DJL_LOG.setLevel(Level.SEVERE);
        LibUtils.checkStatus();
        this.handle = NATIVE.createTokenizerFromString(json);
        this.template = template;
        this.maxLength = maxLength;
        NATIVE.disablePadding(handle);
        if (template.plain()) {
            NATIVE.setTruncation(handle, maxLength, "LONGEST_FIRST", 0);
        } else {
            NATIVE.disableTruncation(handle);
        }
        this.closing = encode(template.after(), false);
    }

    /** A long prompt loses its end, but never the template's, where a causal model is about to answer. */
    long[] tokens(String prompt) {
        String text = new String(
                Texts.start(prompt, (long) maxLength * CHARS_PER_TOKEN).getBytes(UTF_8), UTF_8);
        long[] ids = encode(template.before() + text + template.after(), template.plain());
        if (ids.length <= maxLength) {
            return ids;
        }
        long[] cut = Arrays.copyOf(ids, maxLength);
        int kept = Math.min(closing.length, maxLength / 2);
        System.arraycopy(closing, closing.length - kept, cut, maxLength - kept, kept);
        return cut;
    }

    private long[] encode(String text, boolean specialTokens) {
        long encoding = NATIVE.encode(handle, text, specialTokens);
        try {
            return NATIVE.getTokenIds(encoding);
        } finally {
            NATIVE.deleteEncoding(encoding);
        }
    }

    @Override
    public void close() {
        NATIVE.deleteTokenizer(handle);
    }
}
