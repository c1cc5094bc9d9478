/** Runs turns over chat models that the user already has, for the integrations. Not public API. */
@NullMarked
package dev.turnout.routing.internal.integration;

import org.jspecify.annotations.NullMarked;
