package dev.turnout.routing.internal.io;

import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads the small text files that people edit. */
public final class TextFiles {

    private static final long MAX_BYTES = 1 << 20;

    private TextFiles() {}

    /** The file as it was saved; empty when there is none. */
    public static String raw(Path file) {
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

    public static String read(Path file) {
        return plain(raw(file));
    }

    /** Without a byte-order mark, and with one kind of line end. */
    public static String plain(String raw) {
        return Texts.withoutByteOrderMark(raw).replaceAll("\r\n?", "\n");
    }
}
