package dev.turnout.delegation.internal.settings;

import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small text files that people edit. */
final class TextFile {
    static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final long MAX_BYTES = 1 << 20;

    private TextFile() {}

    /** The file as it was saved; empty when there is none. */
    static String raw(Path file) {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new ConfigException(file + ": larger than 1 MiB; shorten it");
            }
            return Files.readString(file);
        } catch (NoSuchFileException e) {
            return "";
        } catch (CharacterCodingException e) {
            throw new ConfigException(file + ": not UTF-8 text; save it as UTF-8", e);
        } catch (IOException e) {
            throw new ConfigException(file + ": cannot be read: " + e, e);
        }
    }

    static String read(Path file) {
        return plain(raw(file));
    }

    /** Without a byte-order mark, and with one kind of line end. */
    static String plain(String raw) {
        return (raw.startsWith(BYTE_ORDER_MARK) ? raw.substring(1) : raw).replaceAll("\r\n?", "\n");
    }
}
