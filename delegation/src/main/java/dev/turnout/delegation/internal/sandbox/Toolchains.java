package dev.turnout.delegation.internal.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.turnout.wire.internal.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the user's compilers, interpreters and package caches, and the credentials that lie among them. */
final class Toolchains {
    private static final List<String[]> TABLE = Resources.text(Toolchains.class, "paths.tsv")
            .lines()
            .filter(line -> !line.startsWith("#"))
            .map(line -> line.split("\t", 2))
            .toList();

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::-([^}]*))?}(.*)");

    /** Which version to run, and how to reach a package index. One whose value holds a login is not passed on. */
    private static final Pattern SETTING = Pattern.compile("(?i)(https?|all|no)_proxy|SSL_CERT_DIR|TURNOUT_JAVA_HOME"
            + "|(PIP|UV)_(EXTRA_)?INDEX_URL|npm_config_registry|GO(PROXY|PRIVATE|FLAGS|TOOLCHAIN)"
            + "|(PYENV|RBENV)_VERSION|RUSTUP_TOOLCHAIN|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)");

    private static final Pattern LOGIN = Pattern.compile("(?m)://[^/\\s]*@|^[^/\\s:]+:[^/\\s]+@");
    private static final Pattern CREDENTIAL = Pattern.compile(
            "(?i)(token|passw(or)?d|passphrase|secret|_auth|_key)\\w*\\s*[=>]|PRIVATE KEY|<httpHeaders");
    private static final Pattern COMMENT = Pattern.compile("(?s:<!--.*?-->)|(?m:^\\s*[#;].*)");
    private static final long LARGEST_CONFIG = 4 << 20;

    /** A folder with one of these is a whole installation: a venv, a conda environment, a JDK, Go or Maven. */
    private static final List<String> INSTALLATION =
            List.of("pyvenv.cfg", "conda-meta", "jmods", "go.env", "bin/m2.conf");

    final NavigableSet<Path> secrets = new TreeSet<>();
    final Map<String, String> variables = new HashMap<>();

    private final Map<String, String> environment;
    private final Path home;
    private final Path writable;
    private final Set<Path> tools = new TreeSet<>();
    private final Set<Path> caches = new TreeSet<>();
    private final Set<Path> searched = new TreeSet<>();

    /** What lies in the writable folder is visible anyway, and its links are not followed: an agent may have set them. */
    Toolchains(Map<String, String> environment, Path home, Path writable) throws IOException {
        this.environment = environment;
        this.home = home;
        this.writable = writable;
        for (String[] row : TABLE) {
            Optional<Path> path = expand(row[1]).filter(Files::exists);
            if (path.isPresent()) {
                add(row[0], path.get());
            }
        }
        for (String entry : environment.getOrDefault("PATH", "").split(":", -1)) {
            addPrograms(Path.of(entry).normalize(), true);
        }
        environment.forEach((name, value) -> {
            if (SETTING.matcher(name).matches() && !LOGIN.matcher(value).find()) {
                variables.put(name, value);
            }
        });
    }

    /** Shows them so that a command can write to them, and the user's own stay as they are. */
    void mount(Mounts mounts, Bubblewrap bubblewrap) throws IOException {
        List<Path> outermost = outermost(Stream.concat(tools.stream(), caches.stream()));
        if (bubblewrap.canOverlay(outermost.stream().filter(Files::isDirectory).toList())) {
            for (Path path : outermost) {
                if (Files.isDirectory(path)) {
                    mounts.overlay(path);
                } else {
                    mounts.readOnly(path);
                }
            }
        } else {
            for (Path path : outermost(tools.stream())) {
                mounts.readOnly(path);
            }
            outermost(caches.stream()).forEach(mounts::emptyFolder);
        }
    }

    /** Without what the system's packages own, which every sandbox shows already. */
    private static List<Path> outermost(Stream<Path> paths) {
        List<Path> kept = new ArrayList<>();
        paths.filter(path -> !Mounts.isSystem(path) || path.startsWith("/opt") || path.startsWith("/usr/local"))
                .sorted()
                .forEachOrdered(path -> {
                    if (kept.stream().noneMatch(path::startsWith)) {
                        kept.add(path);
                    }
                });
        return kept;
    }

    private Optional<Path> expand(String template) {
        String text = template;
        Matcher variable = VARIABLE.matcher(template);
        if (variable.matches()) {
            String value = environment.getOrDefault(variable.group(1), "");
            if (!value.isEmpty()) {
                variables.put(variable.group(1), value);
            } else if (variable.group(2) == null) {
                return Optional.empty();
            }
            text = (value.isEmpty() ? variable.group(2) : value) + variable.group(3);
        }
        return Optional.of(text.startsWith("~/") ? home.resolve(text.substring(2)) : Path.of(text))
                .filter(Path::isAbsolute)
                .map(Path::normalize);
    }

    private void add(String kind, Path path) throws IOException {
        switch (kind) {
            case "tools" -> show(tools, path);
            case "cache" -> show(caches, path);
            case "config" -> addConfig(path);
            case "secret" -> secrets.add(path);
            default -> throw new IllegalStateException("paths.tsv has the kind " + kind);
        }
    }

    private void addConfig(Path file) throws IOException {
        if (Files.isRegularFile(file) && Files.isReadable(file) && Files.size(file) < LARGEST_CONFIG) {
            String text = COMMENT.matcher(Files.readString(file, ISO_8859_1)).replaceAll("");
            if (CREDENTIAL.matcher(text).find() || LOGIN.matcher(text).find()) {
                secrets.add(file);
            } else {
                show(tools, file);
            }
        }
    }

    /** A folder of programs, what they load, and with {@code followLinks} the programs that they are links to. */
    private void addPrograms(Path folder, boolean followLinks) throws IOException {
        Path prefix = folder.getParent();
        if (prefix == null
                || !folder.isAbsolute()
                || !Files.isDirectory(folder)
                || !Files.isReadable(folder)
                || !mayShow(folder)
                || !searched.add(folder)) {
            return;
        }
        show(tools, folder);
        if (folder.endsWith("bin")) {
            addInstallation(prefix);
        } else if (folder.endsWith("shims") && Files.isDirectory(prefix.resolve("versions"))) {
            // A version manager such as pyenv, wherever it is installed.
            show(tools, prefix);
        }
        if (followLinks) {
            for (Path link : linksIn(folder)) {
                addProgram(link.toRealPath());
            }
        }
    }

    private void addInstallation(Path prefix) throws IOException {
        if (INSTALLATION.stream().anyMatch(marker -> Files.exists(prefix.resolve(marker)))) {
            show(tools, prefix);
        } else {
            for (String part : List.of("lib", "lib64", "libexec", "include", "conf/security")) {
                show(tools, prefix.resolve(part));
            }
        }
        for (String config : List.of("conf/settings.xml", "etc/npmrc", "pip.conf", ".condarc")) {
            addConfig(prefix.resolve(config));
        }
    }

    private void addProgram(Path program) throws IOException {
        Path folder = program.getParent();
        if (folder != null && folder.endsWith("bin")) {
            addPrograms(folder, false);
        } else if (Files.isRegularFile(program) && Files.isExecutable(program)) {
            show(tools, program);
        }
    }

    /** The system's own folders hold thousands of links, and all that they lead to is shown anyway. */
    private static List<Path> linksIn(Path folder) throws IOException {
        if (folder.startsWith("/usr/local") || !Mounts.isSystem(folder)) {
            try (Stream<Path> entries = Files.list(folder)) {
                return entries.filter(entry -> Files.isSymbolicLink(entry) && Files.exists(entry))
                        .toList();
            }
        }
        return List.of();
    }

    /** Under both its names, since a script's first line may use either. */
    private void show(Set<Path> kind, Path path) throws IOException {
        if (Files.exists(path) && mayShow(path)) {
            kind.addAll(List.of(path, path.toRealPath()));
        }
    }

    private boolean mayShow(Path path) throws IOException {
        Path real = path.toRealPath();
        boolean holdsHome = home.startsWith(path)
                || (Files.exists(home) && home.toRealPath().startsWith(real));
        return !holdsHome && !path.startsWith(writable) && !real.startsWith(writable);
    }
}
