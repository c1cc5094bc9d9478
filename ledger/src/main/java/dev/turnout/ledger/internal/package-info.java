/** What outlives the process, in SQLite or PostgreSQL. Not public API. */
@NullMarked
package dev.turnout.ledger.internal;

import org.jspecify.annotations.NullMarked;
