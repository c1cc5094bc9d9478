/** What all the agents of one process share: the engine, the ledger, the key and the tools. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.host;

import org.jspecify.annotations.NullMarked;
