package dev.turnout.bench.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An empty store in a temporary folder, which closing removes. */
sealed interface Store extends AutoCloseable {
    String location();

    @Override
    void close() throws IOException;

    /** The stores that the arguments name, or both. */
    static List<String> named(String[] arguments) {
        return arguments.length == 0 ? List.of("sqlite", "postgres") : List.of(arguments);
    }

    static Store create(String kind) throws IOException {
        return switch (kind) {
            case "sqlite" -> new Sqlite(Files.createTempDirectory("turnout-sqlite"));
            case "postgres" -> {
                Path folder = Files.createTempDirectory("turnout-postgres");
                yield new Postgres(folder, Postgres.script("start", folder));
            }
            default -> throw new IllegalArgumentException("name sqlite or postgres, not " + kind);
        };
    }

    record Sqlite(Path folder) implements Store {
        @Override
        public String location() {
            return folder.resolve("turnout.db").toString();
        }

        @Override
        public void close() throws IOException {
            Folders.delete(folder);
        }
    }

    /** A server of its own, with PostgreSQL's default settings. */
    record Postgres(Path folder, String location) implements Store {
        void crash() throws IOException {
            script("crash", folder);
        }

        void start() throws IOException {
            script("start", folder);
        }

        List<ProcessHandle> processes() throws IOException {
            String id =
                    Files.readAllLines(folder.resolve("data/postmaster.pid")).getFirst();
            ProcessHandle server = ProcessHandle.of(Long.parseLong(id)).orElseThrow();
            return Stream.concat(Stream.of(server), server.descendants()).toList();
        }

        @Override
        public void close() throws IOException {
            crash();
            Folders.delete(folder);
        }

        private static String script(String verb, Path folder) throws IOException {
            Path script = Path.of(System.getProperty("turnout.root", "."), "scripts", "postgres");
            Process process = new ProcessBuilder(script.toString(), verb, folder.toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IOException("scripts/postgres " + verb + " failed");
            }
            return printed.strip();
        }
    }
}
