package dev.turnout.wire.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.internal.Digest;
import java.security.MessageDigest;
import java.util.HexFormat;

/** Short, safe forms of names that a client chose. */
public final class SafeNames {
    private static final int SHOWN = 40;

    private SafeNames() {}

    /** A key or type as a message or a receipt may show it. */
    public static String shown(String name) {
        return plain(name, SHOWN);
    }

    /** At most so many characters of a name, with {@code _} for any that a provider may refuse. */
    public static String plain(String name, int length) {
        char[] kept = name.substring(0, Math.min(length, name.length())).toCharArray();
        for (int i = 0; i < kept.length; i++) {
            kept[i] = isPlain(kept[i]) ? kept[i] : '_';
        }
        return new String(kept);
    }

    /** Whether a name is from one to so many letters, digits, {@code _} and {@code -}. */
    public static boolean isPlain(String name, int length) {
        boolean plain = !name.isEmpty() && name.length() <= length;
        for (int i = 0; plain && i < name.length(); i++) {
            plain = isPlain(name.charAt(i));
        }
        return plain;
    }

    private static boolean isPlain(int c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
    }

    /** 32 hexadecimal digits that stand for a sequence of texts. */
    public static String digest(String... texts) {
        MessageDigest sha = Digest.sha256();
        for (String text : texts) {
            sha.update((text.length() + ":").getBytes(UTF_8));
            sha.update(text.getBytes(UTF_8));
        }
        return HexFormat.of().formatHex(sha.digest(), 0, 16);
    }
}
