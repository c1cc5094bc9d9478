package dev.turnout.testkit;

import java.util.Arrays;
import java.util.Optional;

/** What is served. A path matches by its end, so that any base URL works. */
enum Endpoint {
    CHAT(Api.CHAT, ""),
    RESPONSES(Api.RESPONSES, ""),
    INPUT_TOKENS(Api.RESPONSES, "/input_tokens"),
    COMPACT(Api.RESPONSES, "/compact"),
    MESSAGES(Api.MESSAGES, ""),
    COUNT_TOKENS(Api.MESSAGES, "/count_tokens");

    final Api api;
    private final String path;

    Endpoint(Api api, String suffix) {
        this.api = api;
        this.path = api.path() + suffix;
    }

    static Optional<Endpoint> at(String path) {
        return Arrays.stream(values()).filter(e -> path.endsWith(e.path)).findFirst();
    }

    boolean generates() {
        return path.equals(api.path());
    }
}
