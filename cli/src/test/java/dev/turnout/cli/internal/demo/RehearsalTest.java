package dev.turnout.cli.internal.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import java.util.List;
import org.junit.jupiter.api.Test;

class RehearsalTest {
    @Test
    void everyTurnIsAnswered() throws Exception {
        List<Receipt> receipts = Rehearsal.run(4);

        assertThat(receipts).hasSize(36).allMatch(receipt -> receipt.outcome() == Receipt.Result.ANSWERED);
        assertThat(receipts).extracting(Receipt::label).contains("chat", "messages", "responses");
    }
}
