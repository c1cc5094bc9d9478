package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Part;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.SafeNames;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that a provider knows a client's tools by: valid in every format, distinct, and the same each turn. */
public final class ToolNames {
    public static final int LONGEST = 64;
    private static final int DIGEST = 8;

    private record Qualified(String name, @Nullable String namespace) {}

    private final Map<Qualified, String> upstream = new HashMap<>();
    private final Map<String, ClientTool> declared = new LinkedHashMap<>();
    private final Map<String, String> originals = new HashMap<>();
    private final boolean verbatim;

    private ToolNames(boolean verbatim) {
        this.verbatim = verbatim;
    }

    /** For a translation, where every tool becomes a function without a namespace. */
    public static ToolNames flattened(List<ClientTool> tools, Changes changes) {
        ToolNames names = new ToolNames(false);
        Map<Boolean, List<ClientTool>> byFitness = tools.stream()
                .collect(Collectors.partitioningBy(
                        tool -> tool.namespace() == null && SafeNames.isPlain(tool.name(), LONGEST)));
        // A name that is fine as it stands is never the one to give way.
        for (boolean fit : new boolean[] {true, false}) {
            for (ClientTool tool : byFitness.getOrDefault(fit, List.of())) {
                names.declared.put(names.upstream(tool.name(), tool.namespace()), tool);
                if (!fit) {
                    changes.add("renamed tools to fit this format; replies use the client's names");
                }
            }
        }
        return names;
    }

    /** For additions to a client's own body, where tools keep their names, namespaces and kinds. */
    public static ToolNames verbatim(List<ToolDeclaration> declarations) {
        ToolNames names = new ToolNames(true);
        for (ToolDeclaration declaration : declarations) {
            ClientTool tool = declaration.tool();
            if (tool != null) {
                names.declared.put(tool.name(), tool);
            }
        }
        return names;
    }

    public static String preferred(String name, @Nullable String namespace) {
        String joined = namespace == null ? name : namespace + (namespace.endsWith("__") ? "" : "__") + name;
        return SafeNames.isPlain(joined, LONGEST) ? joined : digested(joined, joined);
    }

    /** A valid name for one that a model made up. */
    public static String repaired(String name) {
        return preferred(name, null);
    }

    private static String digested(String name, String salt) {
        return SafeNames.plain(name, LONGEST - DIGEST - 1) + "_"
                + SafeNames.digest(salt).substring(0, DIGEST);
    }

    public String upstream(String name, @Nullable String namespace) {
        return verbatim ? name : upstream.computeIfAbsent(new Qualified(name, namespace), this::unused);
    }

    private String unused(Qualified tool) {
        String name = preferred(tool.name, tool.namespace);
        while (originals.putIfAbsent(name, tool.name) != null) {
            name = digested(name, SafeNames.digest(name, tool.name, String.valueOf(tool.namespace)));
        }
        return name;
    }

    /** The namespace to write beside a name. */
    public @Nullable String namespace(Part.ToolCall call) {
        return verbatim ? call.namespace() : null;
    }

    /** The kind of item to write for a call. */
    public ClientTool.Kind kind(Part.ToolCall call) {
        ClientTool tool = verbatim ? declared.get(call.name()) : null;
        return tool == null || !Objects.equals(tool.namespace(), call.namespace())
                ? ClientTool.Kind.FUNCTION
                : tool.kind();
    }

    /** The client's name for what the provider calls this. */
    public String original(String upstreamName) {
        return originals.getOrDefault(upstreamName, upstreamName);
    }

    public boolean declares(String upstreamName) {
        return declared.containsKey(upstreamName);
    }

    /** The tools whose calls a reply cannot pass on as the provider's format has them. */
    public Map<String, ClientTool> reshaped() {
        Map<String, ClientTool> reshaped = new LinkedHashMap<>(declared);
        reshaped.entrySet()
                .removeIf(entry -> entry.getValue().kind() == ClientTool.Kind.FUNCTION
                        && entry.getValue().name().equals(entry.getKey()));
        return Collections.unmodifiableMap(reshaped);
    }
}
