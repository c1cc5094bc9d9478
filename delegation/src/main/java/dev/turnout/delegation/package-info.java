/** Sub-tasks as child agents, each on its own model or profile. */
@NullMarked
package dev.turnout.delegation;

import org.jspecify.annotations.NullMarked;
