/** What Turnout needs of an API, and the registry of those that it speaks. Each has a package below this one. */
@NullMarked
package dev.turnout.wire.internal.protocol;

import org.jspecify.annotations.NullMarked;
