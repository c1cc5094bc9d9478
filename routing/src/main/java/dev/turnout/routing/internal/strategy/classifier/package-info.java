/** The route type whose modes all consult a judge. */
@NullMarked
package dev.turnout.routing.internal.strategy.classifier;

import org.jspecify.annotations.NullMarked;
