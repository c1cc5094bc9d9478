/** The routes file, read and checked. Not public API. */
@NullMarked
package dev.turnout.engine.internal.config;

import org.jspecify.annotations.NullMarked;
