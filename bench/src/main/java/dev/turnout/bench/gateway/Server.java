package dev.turnout.bench.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.routing.internal.io.Folders;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A server process on a loopback port, with an empty home and environment. Linux only. */
public final class Server implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);

    /** Writes the server's files into its home, and gives its command line. */
    interface Setup {
        List<String> command(Path home, int port) throws IOException;
    }

    public final Path home = Files.createTempDirectory("turnout-bench");
    public final int port = freePort();
    final long startedAt;
    private final Process process;

    /** Returns once the port is open. */
    Server(Setup setup, Map<String, String> variables) throws IOException, InterruptedException {
        Path log = home.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(setup.command(home, port))
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().retainAll(Set.of("PATH", "JAVA_HOME", "TURNOUT_JAVA_HOME", "TURNOUT_JAVA_OPTS"));
        builder.environment().put("HOME", home.toString());
        builder.environment().put("TURNOUT_HOME", home.toString());
        builder.environment().putAll(variables);
        startedAt = System.nanoTime();
        process = builder.start();
        while (!listening()) {
            if (!process.isAlive() || System.nanoTime() - startedAt > START_TIMEOUT.toNanos()) {
                process.destroyForcibly();
                throw new IOException(builder.command() + " did not start:\n" + Files.readString(log));
            }
            Thread.sleep(2);
        }
    }

    /** Turnout, with this text as the {@code routes.toml} of its home. */
    public static Server turnout(String routes, Map<String, String> variables)
            throws IOException, InterruptedException {
        Setup setup = (home, port) -> Peer.serve(
                Files.writeString(home.resolve("routes.toml"), routes).toString(), String.valueOf(port));
        return new Server(setup, variables);
    }

    /** User and system time of the process and its children. */
    public Duration cpu() {
        return family().map(each -> each.info().totalCpuDuration().orElse(Duration.ZERO))
                .reduce(Duration.ZERO, Duration::plus);
    }

    long peakResidentMegabytes() throws IOException {
        return megabytes("VmHWM");
    }

    long residentMegabytes() throws IOException {
        return megabytes("VmRSS");
    }

    private long megabytes(String field) throws IOException {
        try (Stream<String> status = Files.lines(proc("status"))) {
            String line =
                    status.filter(each -> each.startsWith(field)).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1_000_000;
        }
    }

    /** Its TCP sockets, in whatever state. The JVM and the name resolver open a few others of their own. */
    long sockets() throws IOException {
        Set<String> tcp = new HashSet<>();
        for (Path table : List.of(proc("net/tcp"), proc("net/tcp6"))) {
            if (Files.exists(table)) {
                Files.readAllLines(table).forEach(line -> tcp.add(line.strip().split(" +", -1)[9]));
            }
        }
        try (Stream<Path> descriptors = Files.list(proc("fd"))) {
            return descriptors.map(Server::inode).filter(tcp::contains).count();
        }
    }

    /** What the JDK's {@code jcmd} prints about this process. */
    String diagnose(String... command) throws IOException {
        List<String> line = new ArrayList<>(List.of("jcmd", String.valueOf(process.pid())));
        line.addAll(List.of(command));
        return new String(new ProcessBuilder(line).start().getInputStream().readAllBytes(), UTF_8);
    }

    String log() throws IOException {
        return Files.readString(home.resolve("log"));
    }

    /** Sends SIGTERM and waits. The home stays until {@link #close}. */
    public void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** Sends SIGKILL and waits. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        stop();
        Folders.delete(home);
    }

    private Stream<ProcessHandle> family() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants());
    }

    private Path proc(String entry) {
        return Path.of("/proc", String.valueOf(process.pid()), entry);
    }

    private boolean listening() {
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }

    private static String inode(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().replaceFirst("^socket:\\[(\\d+)]$", "$1");
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
