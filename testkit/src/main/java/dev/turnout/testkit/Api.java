package dev.turnout.testkit;

/** The provider API that a request was sent to. */
public enum Api {
    /** OpenAI Chat Completions. */
    CHAT("/chat/completions"),
    /** OpenAI Responses. */
    RESPONSES("/responses"),
    /** Anthropic Messages. */
    MESSAGES("/messages");

    private final String path;

    Api(String path) {
        this.path = path;
    }

    /** The path of its main endpoint, below {@link FakeProvider#baseUrl()}. */
    public String path() {
        return path;
    }
}
