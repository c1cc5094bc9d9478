/** The dashboard at {@code /ui}, and the JSON that it reads. Not public API. */
@NullMarked
package dev.turnout.gateway.internal.ui;

import org.jspecify.annotations.NullMarked;
