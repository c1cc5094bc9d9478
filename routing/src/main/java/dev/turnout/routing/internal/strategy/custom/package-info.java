/** The user's own prompt and schema choose among groups of targets. */
@NullMarked
package dev.turnout.routing.internal.strategy.custom;

import org.jspecify.annotations.NullMarked;
