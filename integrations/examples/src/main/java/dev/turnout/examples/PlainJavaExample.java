package dev.turnout.examples;

import dev.turnout.engine.Turnout;
import dev.turnout.routing.CallException;
import dev.turnout.routing.Strategy;
import dev.turnout.wire.Format;

/** One routed question. Needs OPENAI_API_KEY; an argument replaces OpenAI's address. */
public final class PlainJavaExample {
    private PlainJavaExample() {}

    public static void main(String[] args) throws CallException {
        String url = args.length > 0 ? args[0] : "https://api.openai.com/v1";
        try (Turnout turnout = Turnout.builder()
                .client("openai", Format.OPENAI_CHAT, url, "OPENAI_API_KEY")
                .target("weak", "openai", "gpt-5-mini")
                .target("strong", "openai", "gpt-5")
                .target("judge", "openai", "gpt-5-nano")
                .route("auto", Strategy.escalation("weak", "strong", "judge"))
                .open()) {
            Turnout.Answer answer = turnout.route("auto").call("Why is the sky blue?");
            System.out.println(answer.reply().text());
            System.out.println(
                    answer.receipt().label() + " $" + answer.receipt().knownCostUsd());
        }
    }
}
