package dev.turnout.wire.internal.request;

/** Which signed or encrypted reasoning a provider is sent. None is ever sent to another issuer that is known. */
public enum Seals {
    /** Its own, and that of unknown origin: the route has no other possible issuer. */
    TRUST_UNKNOWN,
    /** Only what it is known to have issued. */
    KNOWN_ONLY,
    /** None, after it has rejected one. */
    NONE
}
