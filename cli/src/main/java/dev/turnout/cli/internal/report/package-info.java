/** The commands that read receipts. Not public API. */
@NullMarked
package dev.turnout.cli.internal.report;

import org.jspecify.annotations.NullMarked;
