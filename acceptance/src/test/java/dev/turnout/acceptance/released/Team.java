package dev.turnout.acceptance.released;

import dev.turnout.gateway.TestClient;
import dev.turnout.gateway.TestGateway;
import dev.turnout.ledger.internal.ReceiptFilter;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import java.nio.file.Path;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/** A team's gateway, whose judge gives every turn a strike. It writes a release's ledger, and later reads it. */
record Team(TestGateway gateway, String secret) implements AutoCloseable {
    static final String ROUTES = TestGateway.routes(Format.OPENAI_CHAT);

    static Team at(Instant time, Path home, String secret) {
        FakeProvider provider = FakeProvider.builder()
                .start()
                .always("weak-model", FakeReply.text("feeble").usage(1000, 100))
                .always("strong-model", FakeReply.text("mighty").usage(1000, 100))
                .always(
                        "judge-model",
                        FakeReply.text("{\"escalate\":true,\"reason\":\"it loops\"}")
                                .usage(100, 10));
        return new Team(TestGateway.at(time, home, provider, ROUTES), secret);
    }

    /** A turn without a session header, so that the stored digests have to recognise its conversation. */
    Receipt turn(String... texts) {
        return post(Format.OPENAI_CHAT, TestClient.body(Format.OPENAI_CHAT, "auto", false, texts))
                .receipt();
    }

    TestClient.Response post(Format format, ObjectNode body) {
        return gateway.client.post(TestClient.path(format), body, "x-api-key", secret);
    }

    /** All that the ledger tells of the key, its receipts and its delegations. */
    ObjectNode records() {
        gateway.awaitIdle();
        gateway.ledger.receipts().flush();
        ObjectNode records = Json.object();
        records.set(
                "account",
                gateway.client.get("/api/oauth/account", "x-api-key", secret).json());
        gateway.ledger
                .receipts()
                .after(0, ReceiptFilter.ALL, 100)
                .receipts()
                .forEach(receipt -> records.withArrayProperty("receipts").add(Json.MAPPER.readTree(receipt.toJson())));
        gateway.ledger.delegations().trees(null, 10).stream()
                .flatMap(tree -> gateway.ledger.delegations().children(tree).stream())
                .forEach(child -> records.withArrayProperty("children").add(Json.MAPPER.readTree(child.body())));
        return records;
    }

    @Override
    public void close() {
        gateway.close();
    }
}
