package dev.turnout.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.Formats;
import dev.turnout.wire.Usage;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

class FormatPairsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @FieldSource("dev.turnout.wire.Formats#ALL")
    void everyClientGetsTheAnswerAndItsReceipt(Format provider) {
        try (TestGateway gateway = TestGateway.start(folder, TestGateway.routes(provider))) {
            gateway.provider.always("weak-model", FakeReply.deltas("Bonjour").usage(1000, 50));
            for (Format client : Formats.ALL) {
                for (boolean stream : new boolean[] {false, true}) {
                    TestClient.Response response = gateway.client.ask(client, "direct", stream);

                    assertThat(response.status()).as(response.body()).isEqualTo(200);
                    assertThat(response.body()).contains("Bonjour");
                    assertThat(response.header("x-model-router-selected-model")).isEqualTo("weak-model");
                    assertThat(response.header("x-turnout-cost-usd")).isEqualTo(stream ? null : "0.0011");
                    Receipt receipt = response.receipt();
                    assertThat(receipt.id()).isEqualTo(response.header("x-turnout-receipt-id"));
                    assertThat(receipt.costUsd()).isEqualByComparingTo("0.0011");
                    assertThat(receipt.calls())
                            .extracting(Receipt.Attempt::usage)
                            .containsExactly(Usage.of(1000, 50));
                    assertThat(gateway.client
                                    .get("/v1/receipts/" + receipt.id())
                                    .body())
                            .isEqualTo(receipt.toJson());
                }
            }
        }
    }
}
