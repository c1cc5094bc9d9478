package dev.turnout.delegation.internal.task;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import dev.turnout.routing.internal.judge.SchemaCompiler;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.Texts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;

/** The shape that a child's answer must have. */
public final class OutputSchema {
    private static final int MOST_ERRORS = 10;

    /** Each try may read the rest of the answer, so their number is what keeps the work linear. */
    private static final int MOST_TRIES = 50;

    private static final SchemaRegistry DIALECTS =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final ObjectReader ONE_VALUE =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** The JSON found in an answer, and its faults as {@code $.path: message}. */
    public record Verdict(String json, List<String> errors) {
        public boolean valid() {
            return errors.isEmpty();
        }
    }

    private final Schema schema;

    private OutputSchema(Schema schema) {
        this.schema = schema;
    }

    static OutputSchema of(JsonNode source, String place) throws InvalidCallException {
        if (!source.isObject()) {
            throw new InvalidCallException(place + " must be a JSON Schema object.");
        }
        try {
            SpecificationVersion dialect =
                    SpecificationVersion.fromSchemaNode(source).orElse(SpecificationVersion.DRAFT_2020_12);
            List<String> faults = errors(DIALECTS.getSchema(SchemaLocation.of(dialect.getDialectId())), source);
            if (!faults.isEmpty()) {
                throw new InvalidCallException(place + " is not a valid JSON Schema: " + faults.getFirst() + ".");
            }
            Schema schema = SchemaCompiler.schema(source);
            // A schema that refers to itself without end shows that only in use.
            errors(schema, Json.object());
            return new OutputSchema(schema);
        } catch (SchemaException | IllegalArgumentException | StackOverflowError e) {
            throw new InvalidCallException(place
                    + " is not a usable JSON Schema. Every $ref must lead to a place inside it, and every pattern be a regular expression"
                    + (e.getMessage() == null ? "." : " (" + Texts.line(e.getMessage(), 200) + ")."));
        }
    }

    public String json() {
        return schema.getSchemaNode().toString();
    }

    /** Judges the JSON in an answer, which may stand in a fence or amid prose. Of several values, a valid one wins. */
    public Verdict check(String answer) {
        List<Verdict> verdicts = values(answer).stream()
                .map(json -> new Verdict(json, errors(schema, Json.MAPPER.readTree(json))))
                .toList();
        return verdicts.stream()
                .max(Comparator.comparing(Verdict::valid)
                        .thenComparingInt(verdict -> verdict.json().length()))
                .orElseGet(() -> new Verdict("", List.of("$: the answer holds no JSON")));
    }

    private static List<String> values(String answer) {
        String bare = answer.strip().replaceAll("^```\\w*+\\s|```$", "").strip();
        char[] text = bare.toCharArray();
        if (text.length > 0 && lengthOfValue(text, 0) == text.length) {
            return List.of(bare);
        }
        List<String> values = new ArrayList<>();
        for (int at = 0, tries = 0; at < text.length && tries < MOST_TRIES; ) {
            boolean opens = text[at] == '{' || text[at] == '[';
            int length = opens ? lengthOfValue(text, at) : 0;
            if (length > 0) {
                values.add(new String(text, at, length));
            }
            tries += opens ? 1 : 0;
            at += Math.max(1, length);
        }
        return values;
    }

    private static int lengthOfValue(char[] text, int start) {
        try (JsonParser parser = ONE_VALUE.createParser(text, start, text.length - start)) {
            return ONE_VALUE.readTree(parser) == null
                    ? 0
                    : (int) parser.currentLocation().getCharOffset();
        } catch (JacksonException notJson) {
            return 0;
        }
    }

    private static List<String> errors(Schema schema, JsonNode value) {
        return schema.validate(value).stream()
                .limit(MOST_ERRORS)
                .map(error -> path(error.getInstanceLocation()) + ": " + Texts.line(error.getMessage(), 300))
                .toList();
    }

    private static String path(NodePath location) {
        return IntStream.range(0, location.getNameCount())
                .mapToObj(location::getElement)
                .map(step -> step instanceof Integer ? "[" + step + "]" : "." + step)
                .collect(Collectors.joining("", "$", ""));
    }
}
