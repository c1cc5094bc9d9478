/** Real gateway processes on a real store: whether allowances hold through crashes, and how fast each store is. */
@NullMarked
package dev.turnout.bench.ledger;

import org.jspecify.annotations.NullMarked;
