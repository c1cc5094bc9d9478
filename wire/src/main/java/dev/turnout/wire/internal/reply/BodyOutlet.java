package dev.turnout.wire.internal.reply;

import dev.turnout.wire.Format;
import dev.turnout.wire.internal.Json;
import dev.turnout.wire.internal.reply.event.Dialect;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The outlet of a buffered client. */
final class BodyOutlet implements Outlet {
    private final Format format;
    private final Dialect.Assembler assembler;

    BodyOutlet(Format format) {
        this.format = format;
        this.assembler = Dialects.of(format).assembler();
    }

    @Override
    public void write(ObjectNode event) {
        assembler.add(event);
    }

    @Override
    public byte[] drain() {
        return new byte[0];
    }

    @Override
    public int pendingBytes() {
        return 0;
    }

    @Override
    public byte[] keepAlive() {
        return new byte[0];
    }

    @Override
    public byte[] finish(List<ObjectNode> closing, String receiptJson) {
        closing.forEach(assembler::add);
        return Json.MAPPER.writeValueAsBytes(Outlet.withReceipt(assembler.body(), receiptJson));
    }

    @Override
    public byte[] fail(ClientError error, @Nullable String receiptJson) {
        return error.body(format, receiptJson);
    }
}
