package dev.turnout.testkit;

/** Refuses what the real APIs refuse. */
final class Strict {
    private Strict() {}

    static void check(ReceivedRequest request) {
        if (request.header("authorization") == null && request.header("x-api-key") == null) {
            throw new Refusal(401, "You didn't provide an API key.", null);
        }
    }
}
