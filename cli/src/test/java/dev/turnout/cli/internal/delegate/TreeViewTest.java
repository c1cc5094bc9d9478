package dev.turnout.cli.internal.delegate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.delegation.progress.Subagent;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TreeViewTest {
    private static final Instant NOW = Instant.EPOCH.plusSeconds(7);
    private static final List<Subagent> CHILDREN = List.of(
            child("a", null, "running", new BigDecimal("0.01")),
            child("b", null, "completed", new BigDecimal("0.02")),
            child("c", "a", "running", null));

    private static Subagent child(String id, String parent, String status, BigDecimal cost) {
        return new Subagent(
                id,
                "deleg",
                parent,
                0,
                "rcpt",
                "Goal\u001b" + id,
                status,
                "thinking",
                "fast",
                "small",
                1,
                cost,
                Instant.EPOCH,
                null,
                null,
                BigDecimal.ZERO,
                0,
                null);
    }

    @Test
    void putsEachChildUnderItsParent() {
        assertThat(TreeView.lines(CHILDREN, NOW, 20))
                .map(line -> line.replaceAll("(?<=\\w) +", " "))
                .containsExactly(
                        "|- a running fast: small 7s $0.0100 thinking | Goal a",
                        "|  `- c running fast: small 7s $?  thinking | Goal c",
                        "`- b completed fast: small 7s $0.0200 Goal b",
                        "1 completed, 2 running; $0.0300, and 1 of unknown cost");
    }

    @Test
    void leavesOutThoseThatHaveEndedFirst() {
        assertThat(TreeView.lines(CHILDREN, NOW, 3))
                .hasSize(3)
                .noneMatch(line -> line.contains("Goal b"))
                .last()
                .asString()
                .endsWith("(1 not shown)");
    }
}
