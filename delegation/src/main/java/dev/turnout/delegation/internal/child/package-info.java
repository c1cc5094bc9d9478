/** One child's life: its run, pulse, budget, transcript and result. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.child;

import org.jspecify.annotations.NullMarked;
