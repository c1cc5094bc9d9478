/** Routing among Spring AI chat models. */
@NullMarked
package dev.turnout.springai;

import org.jspecify.annotations.NullMarked;
