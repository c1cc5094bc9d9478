/** The auto-configuration. Its properties are stable; its classes are not. */
@NullMarked
package dev.turnout.springai.internal;

import org.jspecify.annotations.NullMarked;
