package dev.turnout.wire.internal.error;

/**
 * An error for a client, which its protocol puts into words.
 *
 * @param type OpenAI's name for its kind
 */
public record ClientError(int status, String type, String code, String message) {}
