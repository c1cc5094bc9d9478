package dev.turnout.delegation.internal.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A file or a symbolic link as git sees it: its mode, and the hash of its content. */
public record Blob(String mode, String id) {
    static final String FILE = "100644";
    static final String EXECUTABLE = "100755";
    static final String LINK = "120000";

    /** What stands at a path that holds no file. */
    public static final Blob ABSENT = new Blob("000000", "0".repeat(40));

    /** What is at a path now. A folder counts as absent. */
    static Blob at(Path path) throws IOException {
        if (Files.isSymbolicLink(path)) {
            byte[] target = Files.readSymbolicLink(path).toString().getBytes(UTF_8);
            return new Blob(LINK, hash(new ByteArrayInputStream(target), target.length));
        }
        if (!Files.isRegularFile(path, NOFOLLOW_LINKS)) {
            return ABSENT;
        }
        PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class, NOFOLLOW_LINKS);
        try (InputStream content = Files.newInputStream(path, NOFOLLOW_LINKS)) {
            return new Blob(modeOf(file), hash(content, file.size()));
        }
    }

    static String modeOf(PosixFileAttributes file) {
        if (file.isSymbolicLink()) {
            return LINK;
        }
        return file.permissions().contains(PosixFilePermission.OWNER_EXECUTE) ? EXECUTABLE : FILE;
    }

    public boolean exists() {
        return !equals(ABSENT);
    }

    public boolean isRegularFile() {
        return mode.equals(FILE) || mode.equals(EXECUTABLE);
    }

    /** The line that gives a path this blob in {@code git update-index -z --index-info}. */
    String indexEntry(String path) {
        return mode + " " + id + "\t" + path + "\0";
    }

    private static String hash(InputStream content, long size) throws IOException {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-1");
            digest.update(("blob " + size + "\0").getBytes(UTF_8));
            content.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-1", e);
        }
    }
}
