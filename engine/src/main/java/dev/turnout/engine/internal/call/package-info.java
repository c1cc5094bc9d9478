/** Model calls: attempts, retries, key pools and cooldowns. Not public API. */
@NullMarked
package dev.turnout.engine.internal.call;

import org.jspecify.annotations.NullMarked;
