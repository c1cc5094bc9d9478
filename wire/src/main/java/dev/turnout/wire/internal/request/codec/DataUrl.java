package dev.turnout.wire.internal.request.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.WireException;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A file inside a {@code data:} URL. */
public record DataUrl(String mediaType, String base64) {
    public static final String PDF = "application/pdf";
    private static final String SCHEME = "data:";

    public static String of(String mediaType, String base64) {
        return SCHEME + mediaType + ";base64," + base64;
    }

    /** Null for any other kind of address. */
    public static @Nullable DataUrl parse(String url) {
        int comma = url.indexOf(',');
        if (comma < 0 || !url.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return null;
        }
        String header = url.substring(SCHEME.length(), comma).toLowerCase(Locale.ROOT);
        if (!header.endsWith(";base64")) {
            throw new WireException("A data: URL in the request is not base64. Write it as data:TYPE;base64,DATA.");
        }
        String mediaType = header.substring(0, header.indexOf(';'));
        return new DataUrl(mediaType.equals("image/jpg") ? "image/jpeg" : mediaType, url.substring(comma + 1));
    }

    public boolean isText() {
        return mediaType.startsWith("text/");
    }

    public String text() {
        try {
            return new String(Base64.getMimeDecoder().decode(base64), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new WireException("A text file in the request is not valid base64. Encode it again.", e);
        }
    }
}
