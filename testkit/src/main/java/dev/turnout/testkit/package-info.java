/** A scriptable fake model provider on real sockets. Start at {@link dev.turnout.testkit.FakeProvider}. */
@NullMarked
package dev.turnout.testkit;

import org.jspecify.annotations.NullMarked;
