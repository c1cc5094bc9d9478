package dev.turnout.delegation.internal.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.turnout.engine.internal.Uninterrupted;
import dev.turnout.wire.internal.Texts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;

/** A file's text with the line ends that it has, and the byte-order mark that stood before it, if any. */
record EditableText(String mark, String text) {
    static final int MAX_BYTES = 8 * 1024 * 1024;
    static final EditableText EMPTY = new EditableText("", "");

    private static final String MARK = Texts.BYTE_ORDER_MARK;

    static EditableText read(PathPolicy pathPolicy, Path path) throws IOException {
        if (Files.notExists(path)) {
            throw new NoSuchFileException(path.toString());
        }
        try (InputStream in = Channels.newInputStream(pathPolicy.open(path, READ))) {
            if (in.available() > MAX_BYTES) {
                throw new ToolFailure(path + " is larger than 8 MiB; work on it with the terminal");
            }
            return of(UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(in.readNBytes(MAX_BYTES)))
                    .toString());
        } catch (CharacterCodingException e) {
            throw new ToolFailure(path + " is not UTF-8 text; work on it with the terminal");
        }
    }

    private static EditableText of(String whole) throws CharacterCodingException {
        if (whole.indexOf('\0') >= 0) {
            throw new CharacterCodingException();
        }
        return whole.startsWith(MARK) ? new EditableText(MARK, whole.substring(1)) : new EditableText("", whole);
    }

    /** Other text with the line ends that most of this file's lines have; as it is, if this file has none. */
    String withOwnLineEnds(String other) {
        long ends = text.chars().filter(c -> c == '\n').count();
        if (ends == 0) {
            return other;
        }
        long windowsEnds = (long) text.length() - unix(text).length();
        return 2 * windowsEnds > ends ? unix(other).replace("\n", "\r\n") : unix(other);
    }

    /**
     * Puts other text in the place of this, unless another process has changed the file meanwhile. Writes in place, so
     * that the file keeps its permissions and its owner.
     */
    EditableText overwrite(PathPolicy pathPolicy, Path path, String next) {
        EditableText written =
                next.startsWith(MARK) ? new EditableText(MARK, next.substring(1)) : new EditableText(mark, next);
        byte[] bytes = written.bytes();
        if (bytes.length > MAX_BYTES) {
            throw new ToolFailure(path + " would be larger than 8 MiB; write it with the terminal");
        }
        // A channel gives up at an interrupt, which would leave the file half written.
        Uninterrupted.run(() -> {
            try (SeekableByteChannel file = pathPolicy.open(path, READ, WRITE, CREATE)) {
                if (file instanceof FileChannel lockable) {
                    lock(lockable, path);
                }
                if (!Arrays.equals(Channels.newInputStream(file).readNBytes(MAX_BYTES + 1), bytes())) {
                    throw changed(path);
                }
                Channels.newOutputStream(file.position(0)).write(bytes);
                file.truncate(bytes.length);
            }
        });
        return written;
    }

    static ToolFailure changed(Path path) {
        return new ToolFailure(path + " has changed since you last read it, so nothing was written."
                + " Read it with read_file and redo your edit, or use patch.");
    }

    /** Against another Turnout process. It does not wait, since a command could hold a lock for ever. */
    private static void lock(FileChannel file, Path path) {
        try {
            if (file.tryLock() == null) {
                throw changed(path);
            }
        } catch (IOException unsupported) {
            // Some network file systems have no locks. The comparison then has to do alone.
        }
    }

    private byte[] bytes() {
        return (mark + text).getBytes(UTF_8);
    }

    static String unix(String text) {
        return text.replace("\r\n", "\n");
    }
}
