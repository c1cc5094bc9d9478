package dev.turnout.testkit;

/** Refuses what the real APIs refuse, with their statuses and wording. */
final class StrictRules {
    private StrictRules() {}

    static void check(ReceivedRequest request) {
        switch (request.api()) {
            case CHAT -> ChatRules.check(request);
            case RESPONSES -> ResponsesRules.check(request);
            case MESSAGES -> MessagesRules.check(request);
        }
        ModelRules.check(request);
    }
}
