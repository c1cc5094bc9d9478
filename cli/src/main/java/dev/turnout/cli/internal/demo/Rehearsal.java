package dev.turnout.cli.internal.demo;

import dev.turnout.cli.internal.common.TempFolder;
import dev.turnout.gateway.internal.Gateway;
import dev.turnout.gateway.internal.ServerOptions;
import dev.turnout.gateway.internal.turn.ClientTimeouts;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.Receipt;
import dev.turnout.testkit.FakeProvider;
import dev.turnout.testkit.FakeReply;
import dev.turnout.wire.Conversation;
import dev.turnout.wire.Message;
import dev.turnout.wire.Part;
import dev.turnout.wire.Request;
import dev.turnout.wire.Role;
import dev.turnout.wire.Tool;
import dev.turnout.wire.internal.json.JsonIndex;
import dev.turnout.wire.internal.json.Node;
import dev.turnout.wire.internal.protocol.ClientProtocol;
import dev.turnout.wire.internal.protocol.Protocol;
import dev.turnout.wire.internal.protocol.Protocols;
import dev.turnout.wire.internal.request.CallOptions;
import dev.turnout.wire.internal.request.UpstreamRequest;
import dev.turnout.wire.internal.request.codec.Destination;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Sends agents' conversations in every format through a gateway, so that the JVM can record what a turn runs most. */
public final class Rehearsal {
    private static final Tool READ =
            new Tool("read", "Reads a file.", "{\"type\":\"object\",\"properties\":{\"path\":{\"type\":\"string\"}}}");
    private static final String FILE = "1\tprint(\"a line of the file that was read\")\n".repeat(20);
    private static final int CALLS_A_TURN = 4;

    private final HttpClient http;
    private final URI origin;

    private Rehearsal(HttpClient http, URI origin) {
        this.http = http;
        this.origin = origin;
    }

    /** Plays so many turns of each conversation, and returns their receipts. */
    public static List<Receipt> run(int turns) throws IOException, InterruptedException {
        List<Receipt> receipts = new CopyOnWriteArrayList<>();
        InstantSource clock = InstantSource.system();
        try (TempFolder scratch = TempFolder.create();
                FakeProvider provider = FakeProvider.builder().recording(0).start();
                Ledger ledger =
                        Ledger.open(scratch.folder().resolve("turnout.db").toString(), clock);
                Gateway gateway = new Gateway(
                        DemoCommand.config("rehearsal.toml", scratch, provider),
                        ledger,
                        clock,
                        ServerOptions.local(ClientTimeouts.DEFAULT));
                HttpClient http = HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .build()) {
            provider.otherwise(request -> FakeReply.repeat("word ", 60)
                    .andCall("read", "{\"path\":\"next.py\"}")
                    .usage(1000, 80));
            gateway.engine().observe(turn -> receipts.add(turn.receipt()));
            new Rehearsal(http, gateway.listen()).play(turns);
        }
        return receipts;
    }

    private void play(int turns) throws IOException, InterruptedException {
        List<Message> history =
                new ArrayList<>(List.of(Message.of(Role.SYSTEM, FILE), Message.of(Role.USER, "Read the project.")));
        for (int turn = 0; turn < turns; turn++) {
            for (int call = 0; call < CALLS_A_TURN; call++) {
                String id = "call_%024d".formatted(history.size());
                history.add(new Message(
                        Role.ASSISTANT,
                        List.of(
                                new Part.Text("Reading on."),
                                new Part.ToolCall(id, "read", "{\"path\":\"" + id + "\"}"))));
                history.add(new Message(Role.USER, List.of(new Part.ToolResult(id, FILE))));
            }
            Request request = Request.of(new Conversation(history, List.of(READ)));
            CallOptions options = new CallOptions(
                    turn % 4 == 3 ? CallOptions.Mode.BUFFERED : CallOptions.Mode.STREAMED,
                    CallOptions.Signatures.NONE,
                    1000);
            for (ClientProtocol client : Protocols.served()) {
                Node body = JsonIndex.of(UpstreamRequest.build(
                                        request, Destination.any(client.format()), options, keys -> Map.of())
                                .body())
                        .root();
                for (String route : List.of(client.format().toString(), "translated", "staged")) {
                    send(client, body.put("model", route).toBytes());
                }
            }
        }
    }

    private void send(ClientProtocol client, byte[] body) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(origin.resolve(client.servedPath(Protocol.Operation.GENERATE)))
                .header("content-type", "application/json")
                .header("x-session-id", client.format().toString())
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        http.send(request, HttpResponse.BodyHandlers.discarding());
    }
}
