/** Holds keys to their allowances, and explains a refusal. Not public API. */
@NullMarked
package dev.turnout.engine.internal.allowance;

import org.jspecify.annotations.NullMarked;
