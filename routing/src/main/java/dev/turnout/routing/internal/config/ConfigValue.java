package dev.turnout.routing.internal.config;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.Settings;
import dev.turnout.routing.Target;
import dev.turnout.wire.internal.Json;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One value of a {@link ConfigTable}. A complaint about its type does not quote it, since it could be a secret. */
public final class ConfigValue implements Settings.Value {
    private final ConfigTable owner;
    private final String key;
    private final String path;
    private final @Nullable ConfigNode node;

    ConfigValue(ConfigTable owner, String key, String path, @Nullable ConfigNode node) {
        this.owner = owner;
        this.key = key;
        this.path = path;
        this.node = node;
    }

    @Override
    public Optional<Settings.Value> optional() {
        return node == null ? Optional.empty() : Optional.of(this);
    }

    @Override
    public String string() {
        return scalar(String.class, "a string in quotes");
    }

    @Override
    public String text() {
        String text = string();
        if (text.isBlank()) {
            throw error("must not be blank");
        }
        return text;
    }

    @Override
    public String name() {
        String name = text();
        if (!name.equals(name.strip())) {
            throw error("must not begin or end with a space");
        }
        return name;
    }

    @Override
    public String oneOf(String... words) {
        String written = string();
        return Arrays.stream(words)
                .filter(written::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() ->
                        wrongShape("unknown value `" + written + "`; " + Suggestions.remedy(written, List.of(words))));
    }

    @Override
    public <E extends Enum<E>> E oneOf(Class<E> type) {
        String[] words = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return Enum.valueOf(type, oneOf(words).toUpperCase(Locale.ROOT));
    }

    @Override
    public boolean flag() {
        return scalar(Boolean.class, "true or false, without quotes");
    }

    @Override
    public long integer(long min, long max) {
        long value = scalar(Long.class, "a whole number, without quotes");
        if (value < min || value > max) {
            throw error(value < min ? "must be at least " + min : "must be at most " + max);
        }
        return value;
    }

    @Override
    public BigDecimal decimal(double min, double max) {
        BigDecimal value = required() instanceof ConfigNode.Scalar scalar && scalar.value() instanceof Long whole
                ? BigDecimal.valueOf(whole)
                : scalar(BigDecimal.class, "a finite number, without quotes");
        if (value.doubleValue() < min || value.doubleValue() > max) {
            throw error(value.doubleValue() < min ? "must be at least " + plain(min) : "must be at most " + plain(max));
        }
        return value;
    }

    @Override
    public Path path() {
        try {
            return owner.origin().folder().resolve(text());
        } catch (InvalidPathException e) {
            throw error("is not a path: " + e.getReason());
        }
    }

    @Override
    public ConfigTable table() {
        if (required() instanceof ConfigNode.Mapping mapping) {
            return owner.child(path, mapping);
        }
        throw wrongShape("must be a table");
    }

    @Override
    public List<Settings.Value> list() {
        if (required() instanceof ConfigNode.Sequence sequence) {
            List<ConfigNode> items = sequence.items();
            return IntStream.range(0, items.size())
                    .<Settings.Value>mapToObj(i -> new ConfigValue(owner, key, path + "[" + i + "]", items.get(i)))
                    .toList();
        }
        throw wrongShape("must be a list in [brackets]");
    }

    @Override
    public List<Settings.Value> oneOrMore() {
        return required() instanceof ConfigNode.Sequence ? list() : List.of(this);
    }

    @Override
    public String json() {
        return Json.MAPPER.writeValueAsString(required().plain());
    }

    @Override
    public Target target() {
        return owner.references().answer(this);
    }

    @Override
    public Target judge() {
        return owner.references().judge(this);
    }

    @Override
    public Target decisionTarget() {
        return owner.references().decision(this);
    }

    @Override
    public ConfigException error(String problem) {
        return owner.origin().error(line(), path, problem);
    }

    private ConfigNode required() {
        if (node == null) {
            throw owner.missing(key);
        }
        return node;
    }

    private <T> T scalar(Class<T> type, String expected) {
        if (required() instanceof ConfigNode.Scalar scalar && type.isInstance(scalar.value())) {
            return type.cast(scalar.value());
        }
        throw wrongShape("must be " + expected);
    }

    private ConfigException wrongShape(String problem) {
        return owner.origin().shapeError(line(), path, problem);
    }

    private int line() {
        return node == null ? owner.lineOf(key) : node.line();
    }

    private static String plain(double bound) {
        return BigDecimal.valueOf(bound).stripTrailingZeros().toPlainString();
    }
}
