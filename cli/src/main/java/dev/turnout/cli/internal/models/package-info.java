/** {@code turnout models}. Not public API. */
@NullMarked
package dev.turnout.cli.internal.models;

import org.jspecify.annotations.NullMarked;
