/** HTTP requests to providers. Not public API. */
@NullMarked
package dev.turnout.engine.internal.http;

import org.jspecify.annotations.NullMarked;
