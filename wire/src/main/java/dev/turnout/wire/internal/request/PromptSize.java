package dev.turnout.wire.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.turnout.wire.Usage;
import dev.turnout.wire.internal.Digest;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Destination;
import dev.turnout.wire.internal.request.codec.RequestView;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The most tokens that a prompt can hold, to reserve money against. No token is shorter than a byte, so that bounds
 * text, but at about four times its real size. A conversation grows at its end, though, and the provider has reported
 * the size of its last prompt. So the prompt is hashed as one stream with checkpoints. A reported size is kept under
 * the last checkpoints of its prompt, and a later prompt that passes one of them needs a bound only for what follows.
 */
public final class PromptSize {
    /** Stands for content that only the provider holds. It is cut down to the model's window. */
    static final long UNKNOWN = 1L << 32;

    /** Room for a chat template, and for the instructions that providers add about tools and output formats. */
    private static final long OVERHEAD = 2048;

    /** What a tool that the provider defines may add to the prompt before it runs. */
    private static final long PROVIDER_TOOL = 8192;

    /** Tokens may be split differently where new text joins a known prefix. */
    private static final long JOIN = 64;

    /** Smaller prompts are not worth a visit to the store. */
    private static final long WORTH_KEEPING = 4096;

    /** Beside the end of each message, there is a checkpoint every so many bytes, for a history whose end was edited. */
    private static final List<Integer> STEPS = List.of(1 << 10, 1 << 13, 1 << 16);

    private static final int CHECKPOINTS_PER_STEP = 16;
    private static final int MESSAGE_CHECKPOINTS = 64;

    /** Deep enough for a block inside a tool's result. */
    private static final int DEPTH = 6;

    /** Fields that change from turn to turn and add nothing to the prompt. */
    private static final Set<String> NOT_IN_PROMPT = Set.of(
            "max_tokens",
            "max_completion_tokens",
            "max_output_tokens",
            "stream",
            "stream_options",
            "temperature",
            "top_p",
            "top_k",
            "seed",
            "metadata",
            "client_metadata",
            "user",
            "safety_identifier",
            "prompt_cache_key",
            "service_tier",
            "previous_response_id",
            "cache_control");

    /** A place in the stream, and the bound on the tokens before it. */
    private record Checkpoint(String key, long tokens) {}

    private final MessageDigest digest = Digest.sha256();
    private final String model;
    private final RequestView body;
    private final Deque<Checkpoint> afterMessages = new ArrayDeque<>();
    private final List<Deque<Checkpoint>> atSteps =
            STEPS.stream().<Deque<Checkpoint>>map(step -> new ArrayDeque<>()).toList();
    private long position;
    private long tokens = OVERHEAD;

    /** Tokens that are bounded afresh every time, because a reported size may not include them. */
    private long unreported;

    private boolean trimmedByProvider;
    private boolean holdsReasoning;

    private PromptSize(String model, RequestView body) {
        this.model = model;
        this.body = body;
    }

    /** Measures a body. {@code whole} has all of the history where the body continues one that the provider holds. */
    static PromptSize of(Destination destination, RequestView body, @Nullable RequestView whole) {
        PromptSize size = new PromptSize(destination.model(), body);
        size.digest.update(destination.issuer().getBytes(UTF_8));
        String field = body.historyField();
        size.addSettings();
        if (whole != null) {
            size.holdsReasoning = true;
            size.unreported += body.root().get(field).length();
        } else if (body.refersToStoredPrompt()) {
            size.unreported += UNKNOWN;
        }
        Node messages = (whole == null ? body : whole).root().get(field);
        for (Node message : messages.isArray() ? messages.elements() : List.of(messages)) {
            size.add(message, DEPTH);
            size.mark(size.afterMessages, MESSAGE_CHECKPOINTS);
        }
        return size;
    }

    /** The bound, using the sizes that {@link #reported} has left in this memory. */
    public long atMost(ReplyCache cache) {
        long bound = tokens;
        if (keepsSizes()) {
            List<Checkpoint> all = Stream.concat(
                            afterMessages.stream(), atSteps.stream().flatMap(Deque::stream))
                    .distinct()
                    .toList();
            Map<String, String> sizes =
                    cache.recall(all.stream().map(Checkpoint::key).distinct().toList());
            for (Checkpoint checkpoint : all) {
                String size = sizes.get(checkpoint.key());
                if (size != null) {
                    JsonNode counts = Json.MAPPER.readTree(size);
                    long prefix = counts.path("prompt").asLong()
                            + (holdsReasoning ? counts.path("reasoning").asLong() : 0);
                    bound = Math.min(bound, prefix + JOIN + tokens - checkpoint.tokens());
                }
            }
        }
        return bound + unreported;
    }

    /** What to remember of the usage that the provider reported for this prompt. */
    public Map<String, String> reported(Usage usage) {
        Map<String, String> entries = new HashMap<>();
        if (keepsSizes() && usage.prompt() > 0 && !afterMessages.isEmpty()) {
            String size = Json.object()
                    .put("prompt", usage.prompt())
                    .put("reasoning", usage.reasoning())
                    .toString();
            entries.put(afterMessages.getFirst().key(), size);
            // The last checkpoint of a step may lie within a final question that is then replaced.
            atSteps.forEach(checkpoints ->
                    checkpoints.stream().skip(1).limit(1).forEach(each -> entries.put(each.key(), size)));
        }
        return entries;
    }

    /** Whether the prompt names content whose size only the provider knows, such as a file's id. */
    public boolean holdsUnknown() {
        return tokens + unreported >= UNKNOWN;
    }

    private boolean keepsSizes() {
        return tokens - OVERHEAD >= WORTH_KEEPING && !trimmedByProvider;
    }

    private void addSettings() {
        trimmedByProvider = body.mayBeTrimmed();
        for (Node tool : body.root().get("tools").elements()) {
            tokens += Set.of("", "function", "custom", "namespace").contains(tool.type()) ? 0 : PROVIDER_TOOL;
        }
        body.root().members().stream()
                .filter(setting -> !setting.key().equals(body.historyField()) && !NOT_IN_PROMPT.contains(setting.key()))
                .sorted(Comparator.comparing(Node::key))
                .forEach(setting -> addMember(setting, DEPTH));
    }

    private void addMember(Node member, int depth) {
        addText((member.key() + ":").getBytes(UTF_8));
        add(member, depth);
    }

    /** Cache markers move from turn to turn, and a client that adds one turns a string into a block for it. */
    private void add(Node value, int depth) {
        if (depth == 0 || !(value.isObject() || value.isArray())) {
            addText(value.toBytes());
        } else if (value.isArray()) {
            value.elements().forEach(element -> add(element, depth - 1));
        } else if (body.isTransient(value)) {
            unreported += value.length();
        } else {
            addObject(value, depth);
        }
    }

    private void addObject(Node object, int depth) {
        RequestView.Attachment attachment = body.attachment(object);
        boolean text = object.type().equals("text");
        for (Node member : object.members()) {
            if (member.key().equals("cache_control") || (text && member.key().equals("type"))) {
                continue;
            }
            if (attachment != null) {
                digest.update(member.toBytes());
            } else if (text && member.key().equals("text")) {
                add(member, depth - 1);
            } else {
                addMember(member, depth - 1);
            }
        }
        tokens += attachment != null ? AttachmentTokens.atMost(attachment, object, model) : text ? 1 : 4;
    }

    private void addText(byte[] bytes) {
        int step = STEPS.getFirst();
        int from = 0;
        while (from < bytes.length) {
            int length = (int) Math.min(bytes.length - from, step - position % step);
            digest.update(bytes, from, length);
            from += length;
            position += length;
            tokens += length;
            for (int i = 0; i < STEPS.size() && position % STEPS.get(i) == 0; i++) {
                mark(atSteps.get(i), CHECKPOINTS_PER_STEP);
            }
        }
    }

    /** Keeps the newest checkpoints, the latest first. */
    private void mark(Deque<Checkpoint> checkpoints, int most) {
        try {
            byte[] hash = ((MessageDigest) digest.clone()).digest();
            checkpoints.addFirst(new Checkpoint("prompt-size:" + HexFormat.of().formatHex(hash, 0, 16), tokens));
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException(e);
        }
        if (checkpoints.size() > most) {
            checkpoints.removeLast();
        }
    }
}
