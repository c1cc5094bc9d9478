/** One child, from its briefing to its result. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.child;

import org.jspecify.annotations.NullMarked;
