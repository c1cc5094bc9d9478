package dev.turnout.wire.internal.request.codec;

import dev.turnout.wire.Conversation;
import dev.turnout.wire.internal.ClientTool;
import dev.turnout.wire.internal.json.Spellings;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * A conversation, and what only a translation needs to know of it.
 *
 * @param cacheMarkers the JSON of each {@code cache_control}, by the identity of the part or tool that bore it
 * @param clientTools the conversation's tools as the client expects to be called, in the same order
 * @param losses what the neutral conversation has no place for
 * @param providerTools the types of the tools that only the client's own vendor defines
 */
public record DecodedRequest(
        Conversation conversation,
        Spellings spellings,
        IdentityHashMap<Object, String> cacheMarkers,
        List<ClientTool> clientTools,
        List<String> losses,
        List<String> providerTools) {
    /** A conversation that was made in code. */
    public static DecodedRequest of(Conversation conversation) {
        List<ClientTool> tools = conversation.tools().stream()
                .map(tool -> new ClientTool(tool.name(), tool.namespace(), ClientTool.Kind.FUNCTION))
                .toList();
        return new DecodedRequest(conversation, new Spellings(), new IdentityHashMap<>(), tools, List.of(), List.of());
    }
}
