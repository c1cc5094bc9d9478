package dev.turnout.lab.internal.rank;

import dev.turnout.wire.internal.Resources;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What models scored and cost on a public benchmark, for a shortlist. The table is {@code public-scores.tsv}. */
public final class PublicScores {
    public static final String SOURCE =
            "SWE-bench Verified under OpenHands, from the OpenHands Index (MIT) as of 2026-06-30, at the prices of the time";

    public record Score(double solved, BigDecimal costPerTask) {}

    private static final Map<String, Score> BY_MODEL =
            Resources.rows(PublicScores.class, "public-scores.tsv", 3).stream()
                    .collect(Collectors.toUnmodifiableMap(
                            row -> bare(row.get(0)),
                            row -> new Score(Double.parseDouble(row.get(1)), new BigDecimal(row.get(2)))));

    private PublicScores() {}

    public static Optional<Score> of(String model) {
        return Optional.ofNullable(BY_MODEL.get(bare(model)));
    }

    private static String bare(String model) {
        return model.toLowerCase(Locale.ROOT)
                .replaceAll(".*/|-preview$|-\\d{8}$", "")
                .replace('.', '-');
    }
}
