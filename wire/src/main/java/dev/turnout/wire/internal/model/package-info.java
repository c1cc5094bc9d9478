/** The table of facts about vendors and models. */
@NullMarked
package dev.turnout.wire.internal.model;

import org.jspecify.annotations.NullMarked;
