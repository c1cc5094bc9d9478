package dev.turnout.acceptance.released;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** For {@code release/build}: deletes the native libraries of other systems and processors from the jars in a folder. */
final class StripNatives {
    private static final boolean MAC = System.getProperty("os.name").startsWith("Mac");
    private static final boolean MUSL = Files.exists(Path.of("/etc/alpine-release"));
    private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");

    /** The libraries that bundle native code each name the platforms in their own way. */
    private static final String OURS = "(?i).*/"
            + (MAC ? "(osx|mac|darwin)" : MUSL ? "linux(-musl)?" : "linux")
            + "[-/]"
            + (ARM ? "aarch64" : "(x64|x86[-_]64)")
            + "/.*";

    private static final String NATIVE = ".*\\.(so|dylib|jnilib|dll|pdb|a|dSYM/.*)";
    private static final List<String> JARS = List.of("onnxruntime-", "tokenizers-", "sqlite-jdbc-", "jna-");

    private StripNatives() {}

    public static void main(String[] arguments) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(arguments[0]))) {
            for (Path jar : files.toList()) {
                if (JARS.stream().anyMatch(jar.getFileName().toString()::startsWith)) {
                    strip(jar);
                }
            }
        }
    }

    private static void strip(Path jar) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(jar);
                Stream<Path> entries = Files.walk(zip.getPath("/"))) {
            for (Path entry : entries.filter(Files::isRegularFile).toList()) {
                if (entry.toString().matches(NATIVE) && !entry.toString().matches(OURS)) {
                    Files.delete(entry);
                }
            }
        }
    }
}
