package dev.turnout.lab.internal.present;

import java.util.List;

/**
 * What a command found, for a person to read. Every string is plain text, which each form makes safe for itself.
 *
 * @param conclusion paragraphs, the verdict first
 */
public record Finding(String title, List<FindingBlock> blocks, List<String> conclusion) {
    public Finding {
        blocks = List.copyOf(blocks);
        conclusion = List.copyOf(conclusion);
    }
}
