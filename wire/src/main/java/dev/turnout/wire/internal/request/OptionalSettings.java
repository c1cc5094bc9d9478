package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.Resources;
import dev.turnout.wire.internal.error.ProviderError;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.request.codec.Changes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the optional setting that a provider has refused, and leaves it out. The table is {@code optional-settings.tsv}. */
public final class OptionalSettings {
    /** One value of one setting. A refusal often concerns only that value. */
    public record Setting(String path, String json) {}

    private record Row(String path, Pattern words) {}

    private static final int LONGEST_VALUE = 1000;
    private static final Pattern REFUSAL = Pattern.compile(
            "(?i)not support|unsupported|unknown|unrecogni[sz]ed|unexpected|not permitted|not allowed|extra_forbidden|deprecated|must be verified");
    private static final List<Row> TABLE = Resources.rows(OptionalSettings.class, "optional-settings.tsv", 2).stream()
            .map(row -> new Row(
                    row.get(0),
                    Pattern.compile("(?i)\\b(?:" + (row.get(1).isEmpty() ? row.get(0) : row.get(1)) + ")(?!_)")))
            .toList();

    private OptionalSettings() {}

    /** The setting of a body that an error blames. One that points into the history blames none. */
    public static Optional<Setting> blamedBy(ProviderError error, byte[] body) {
        if (error.kind() != ProviderError.Kind.REJECTED
                || !REFUSAL.matcher(error.message()).find()
                || error.message().matches("(?s).*\\b(messages|input|tools)[.\\[]\\d.*")) {
            return Optional.empty();
        }
        Node root = JsonIndex.of(body).root();
        return TABLE.stream()
                .filter(row -> at(root, row.path).present()
                        && at(root, row.path).length() <= LONGEST_VALUE
                        && row.words.matcher(error.message()).find())
                .map(row -> new Setting(row.path, at(root, row.path).json()))
                .findFirst();
    }

    /** Says whether it left any out. */
    static boolean drop(Set<Setting> refused, Node root, Changes changes) {
        boolean dropped = false;
        for (Setting setting : refused) {
            Node value = at(root, setting.path);
            if (value.present() && value.json().equals(setting.json)) {
                value.remove();
                changes.add("dropped " + setting.path + ": the provider refused it");
                dropped = true;
            }
        }
        return dropped;
    }

    private static Node at(Node root, String path) {
        int dot = path.indexOf('.');
        return dot < 0 ? root.get(path) : root.get(path.substring(0, dot)).get(path.substring(dot + 1));
    }
}
