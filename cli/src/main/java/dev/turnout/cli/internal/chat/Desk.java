package dev.turnout.cli.internal.chat;

import dev.turnout.delegation.internal.host.Host;

/** What outlives {@code /new}. */
record Desk(Host host, Screen screen, Switches switches, Plans plans) {
    Desk(Host host, Screen screen) {
        this(host, screen, new Switches(host), new Plans(host));
    }
}
