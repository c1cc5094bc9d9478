package dev.turnout.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the provider answers, whichever API asks and whether or not it streams. Immutable: each method returns a changed
 * copy, so one reply may be served many times.
 *
 * <p>A stream carries the reasoning, then the text, a word per delta, then each call's arguments in two deltas. The
 * {@code …After(deltas)} faults count those deltas: 0 strikes after the opening event, and a number past the last
 * delta strikes before the stop reason. In a buffered answer they strike halfway through the body.
 */
public final class FakeReply {
    /** Why the model stopped. The default is {@code TOOL_USE} when there are calls, else {@code END}. */
    public enum Stop {
        END,
        TOOL_USE,
        LENGTH,
        FILTERED
    }

    sealed interface Fault {
        record Cut() implements Fault {}

        record End() implements Fault {}

        record Fail(FakeError error) implements Fault {}

        record Stall(Gate gate) implements Fault {}
    }

    record Raw(int status, String contentType, List<byte[]> chunks) {}

    private static final Pattern WORD_START = Pattern.compile("(?<=\\S)(?= )");

    List<String> deltas = List.of();
    int repeats = 1;
    List<FakeCall> calls = List.of();
    Map<String, String> headers = Map.of();
    Duration delay = Duration.ZERO;
    Duration pace = Duration.ZERO;
    boolean reportsUsage = true;
    boolean hangsUp;
    long faultAfter;

    @Nullable
    String reasoning;

    @Nullable
    String model;

    @Nullable
    Stop stop;

    @Nullable
    FakeUsage usage;

    @Nullable
    BigDecimal cost;

    @Nullable
    Gate gate;

    @Nullable
    Fault fault;

    @Nullable
    FakeError error;

    @Nullable
    Raw raw;

    private FakeReply() {}

    public static FakeReply text(String text) {
        return new FakeReply().with(r -> r.deltas = words(text));
    }

    /** Text that streams in exactly these pieces. */
    public static FakeReply deltas(String... deltas) {
        return new FakeReply().with(r -> r.deltas = List.of(deltas));
    }

    /** One delta many times over, written only as fast as the client reads. */
    public static FakeReply repeat(String delta, int times) {
        return deltas(delta).with(r -> r.repeats = times);
    }

    public static FakeReply call(String tool, String arguments) {
        return calls(FakeCall.of(tool, arguments));
    }

    public static FakeReply calls(FakeCall... calls) {
        return new FakeReply().with(r -> r.calls = List.of(calls));
    }

    public static FakeReply error(int status, String message) {
        return error(FakeError.of(status, message));
    }

    public static FakeReply error(FakeError error) {
        return new FakeReply().with(r -> r.error = error);
    }

    public static FakeReply raw(int status, String contentType, String body) {
        return raw(status, contentType, List.of(body.getBytes(UTF_8)));
    }

    /** These bytes, a write per chunk. Faults count each chunk as a delta. */
    public static FakeReply raw(int status, String contentType, List<byte[]> chunks) {
        Raw raw =
                new Raw(status, contentType, chunks.stream().map(byte[]::clone).toList());
        return new FakeReply().with(r -> r.raw = raw);
    }

    /** Closes the socket without sending a byte. */
    public static FakeReply hangUp() {
        return new FakeReply().with(r -> r.hangsUp = true);
    }

    public FakeReply andCall(String tool, String arguments) {
        return andCall(FakeCall.of(tool, arguments));
    }

    public FakeReply andCall(FakeCall call) {
        List<FakeCall> all = new ArrayList<>(calls);
        all.add(call);
        return with(r -> r.calls = List.copyOf(all));
    }

    /** Signed thinking in Messages, an encrypted item in Responses, {@code reasoning_content} in Chat. */
    public FakeReply reasoning(String text) {
        return with(r -> r.reasoning = text);
    }

    public FakeReply stop(Stop stop) {
        return with(r -> r.stop = stop);
    }

    /** The model that the reply names, when that is not the one asked for. */
    public FakeReply model(String model) {
        return with(r -> r.model = model);
    }

    public FakeReply usage(long input, long output) {
        return usage(FakeUsage.of(input, output));
    }

    /** Replaces the default, which is a token for every four bytes of request and four characters of reply. */
    public FakeReply usage(FakeUsage usage) {
        return with(r -> r.usage = usage);
    }

    public FakeReply noUsage() {
        return with(r -> r.reportsUsage = false);
    }

    /** Reports {@code usage.cost} in dollars, as OpenRouter does. */
    public FakeReply cost(BigDecimal usd) {
        return with(r -> r.cost = usd);
    }

    public FakeReply header(String name, String value) {
        Map<String, String> all = new LinkedHashMap<>(headers);
        all.put(name, value);
        return with(r -> r.headers = all);
    }

    /** Waits before the headers. */
    public FakeReply delay(Duration delay) {
        return with(r -> r.delay = delay);
    }

    /** Waits after each delta. */
    public FakeReply pace(Duration pace) {
        return with(r -> r.pace = pace);
    }

    /** Sends nothing, not even headers, until the gate opens. */
    public FakeReply stall(Gate gate) {
        return with(r -> r.gate = gate);
    }

    /** Falls silent until the gate opens, then goes on. */
    public FakeReply stallAfter(long deltas, Gate gate) {
        return fault(deltas, new Fault.Stall(gate));
    }

    /** Closes the socket. */
    public FakeReply cutAfter(long deltas) {
        return fault(deltas, new Fault.Cut());
    }

    /** Ends the HTTP response properly, but without the API's terminal event. */
    public FakeReply endAfter(long deltas) {
        return fault(deltas, new Fault.End());
    }

    /** Sends an error event and ends. A buffered request gets the HTTP error. */
    public FakeReply errorAfter(long deltas, FakeError error) {
        return fault(deltas, new Fault.Fail(error));
    }

    static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(WORD_START.split(text));
    }

    private FakeReply fault(long deltas, Fault fault) {
        if (this.fault != null) {
            throw new IllegalStateException("A reply takes one mid-stream fault, and this one has " + this.fault);
        }
        return with(r -> {
            r.faultAfter = deltas;
            r.fault = fault;
        });
    }

    private FakeReply with(Consumer<FakeReply> change) {
        FakeReply copy = new FakeReply();
        copy.deltas = deltas;
        copy.repeats = repeats;
        copy.calls = calls;
        copy.headers = headers;
        copy.delay = delay;
        copy.pace = pace;
        copy.reportsUsage = reportsUsage;
        copy.hangsUp = hangsUp;
        copy.faultAfter = faultAfter;
        copy.reasoning = reasoning;
        copy.model = model;
        copy.stop = stop;
        copy.usage = usage;
        copy.cost = cost;
        copy.gate = gate;
        copy.fault = fault;
        copy.error = error;
        copy.raw = raw;
        change.accept(copy);
        return copy;
    }
}
