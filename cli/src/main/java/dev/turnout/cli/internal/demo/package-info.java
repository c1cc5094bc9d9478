/** {@code turnout demo}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.demo;

import org.jspecify.annotations.NullMarked;
