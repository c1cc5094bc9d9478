/** Settings with their places in a file. Not public API. */
@NullMarked
package dev.turnout.routing.internal.config;

import org.jspecify.annotations.NullMarked;
