package dev.turnout.wire.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The text files that lie beside a class. */
public final class Resources {
    private Resources() {}

    public static String text(Class<?> neighbour, String name) {
        try (InputStream in = Objects.requireNonNull(neighbour.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The tab-separated rows of a table, each filled up to this width. Blank lines and those after a # are not rows. */
    public static List<List<String>> rows(Class<?> neighbour, String name, int width) {
        return text(neighbour, name)
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line ->
                        List.of((line + "\t".repeat(width)).split("\t", -1)).subList(0, width))
                .toList();
    }
}
