/** What the receipts say: the report, the break-even line, and single receipts. Not public API. */
@NullMarked
package dev.turnout.lab.internal.report;

import org.jspecify.annotations.NullMarked;
