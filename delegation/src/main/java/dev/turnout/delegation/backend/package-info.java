/** The one pluggable part of delegation: deciding where each task runs. */
@NullMarked
package dev.turnout.delegation.backend;

import org.jspecify.annotations.NullMarked;
