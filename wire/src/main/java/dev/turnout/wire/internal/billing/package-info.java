/** What requests and replies say that bears on the bill. */
@NullMarked
package dev.turnout.wire.internal.billing;

import org.jspecify.annotations.NullMarked;
