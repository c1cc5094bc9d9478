/** What children are doing. */
@NullMarked
package dev.turnout.delegation.progress;

import org.jspecify.annotations.NullMarked;
