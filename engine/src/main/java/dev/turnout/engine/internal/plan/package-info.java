/** Usage gauges as they travel, and the plans that providers report in them. Not public API. */
@NullMarked
package dev.turnout.engine.internal.plan;

import org.jspecify.annotations.NullMarked;
