package dev.turnout.delegation.internal.tools;

import dev.turnout.engine.internal.config.Secrets;
import dev.turnout.routing.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One server under {@code mcp_servers}. */
record McpEntry(
        String name,
        Address address,
        Duration timeout,
        Duration connectTimeout,
        List<Glob> include,
        List<Glob> exclude) {

    sealed interface Address {}

    record Program(String command, List<String> arguments, Map<String, String> environment) implements Address {}

    record Endpoint(URI url, Map<String, String> headers) implements Address {}

    static List<McpEntry> readAll(Settings root, Map<String, String> variables, ToolEnvironment toolEnvironment) {
        if (!root.get("mcp_servers").present()) {
            return List.of();
        }
        Settings servers = root.get("mcp_servers").table();
        return servers.keys().stream()
                .flatMap(name -> new Reading(variables, toolEnvironment).entry(name, servers.get(name)).stream())
                .toList();
    }

    boolean offers(String tool) {
        return include.isEmpty()
                ? exclude.stream().noneMatch(glob -> glob.matches(tool))
                : include.stream().anyMatch(glob -> glob.matches(tool));
    }

    @Override
    public String toString() {
        return "MCP server " + name;
    }

    private static final class Reading {
        private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w++)}");
        private static final Pattern CREDENTIAL = Pattern.compile("(?i)key|token|secret|auth|password|cookie");
        private static final String[] KEYS = {
            "command", "args", "env", "url", "headers", "enabled", "timeout", "connect_timeout", "tools"
        };

        private final Map<String, String> variables;
        private final ToolEnvironment toolEnvironment;
        private final List<String> secrets = new ArrayList<>();

        Reading(Map<String, String> variables, ToolEnvironment toolEnvironment) {
            this.variables = variables;
            this.toolEnvironment = toolEnvironment;
        }

        Optional<McpEntry> entry(String name, Settings.Value value) {
            OptionalTable server = OptionalTable.of(value, KEYS);
            if (!server.get("enabled").map(Settings.Value::flag).orElse(true)) {
                return Optional.empty();
            }
            if (server.get("command").isPresent() == server.get("url").isPresent()) {
                throw value.error("needs either `command` or `url`");
            }
            OptionalTable tools = OptionalTable.of(value.table().get("tools"), "include", "exclude");
            Address address = server.get("url").isPresent() ? endpoint(server) : program(server);
            toolEnvironment.secrets().learn(Secrets.NONE.andValues(secrets));
            return Optional.of(new McpEntry(
                    name,
                    address,
                    seconds(server, "timeout", 300),
                    seconds(server, "connect_timeout", 60),
                    globs(tools, "include"),
                    globs(tools, "exclude")));
        }

        private Address program(OptionalTable server) {
            return new Program(
                    text(server.get("command").orElseThrow()),
                    server.list("args").stream().map(this::text).toList(),
                    pairs(server, "env"));
        }

        private Address endpoint(OptionalTable server) {
            Settings.Value written = server.get("url").orElseThrow();
            try {
                URI url = new URI(text(written).strip());
                if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
                    throw written.error("must begin with http:// or https:// and name a host");
                }
                Optional.ofNullable(url.getRawQuery()).ifPresent(secrets::add);
                return new Endpoint(url, pairs(server, "headers"));
            } catch (URISyntaxException e) {
                throw written.error("is not a web address: " + e.getReason());
            }
        }

        private Map<String, String> pairs(OptionalTable server, String key) {
            Map<String, String> pairs = new HashMap<>();
            server.get(key).map(Settings.Value::table).ifPresent(table -> {
                for (String name : table.keys()) {
                    String value = text(table.get(name));
                    pairs.put(name, value);
                    if (CREDENTIAL.matcher(name).find()) {
                        secrets.add(value.substring(value.lastIndexOf(' ') + 1));
                    }
                }
            });
            return pairs;
        }

        /** A string with its variables filled in. A port or a flag may stand without quotes. */
        private String text(Settings.Value value) {
            String json = value.json();
            String text = json.matches("true|false|[-0-9.]++") ? json : value.string();
            return VARIABLE.matcher(text).replaceAll(match -> Matcher.quoteReplacement(lookUp(match.group(1), value)));
        }

        private String lookUp(String name, Settings.Value place) {
            if (CommandEnvironment.holdsKey(name, toolEnvironment)) {
                throw place.error(name + " holds a key, which no MCP server may have; give the server one of its own");
            }
            String value = variables.get(name);
            if (value == null) {
                throw place.error(name + " is not set; add it to .env, or turn the server off with `enabled: false`");
            }
            if (!CommandEnvironment.base(toolEnvironment).containsKey(name)) {
                secrets.add(value);
            }
            return value;
        }

        private static Duration seconds(OptionalTable server, String key, int fallback) {
            return Duration.ofSeconds(
                    server.get(key).map(value -> value.integer(1)).orElse(fallback));
        }

        private static List<Glob> globs(OptionalTable tools, String key) {
            return tools.list(key).stream().map(name -> Glob.of(name.name())).toList();
        }
    }
}
