/** How the clouds address and sign a call, whatever its protocol. A vendor's library is loaded only when it is used. */
@NullMarked
package dev.turnout.engine.internal.platform;

import org.jspecify.annotations.NullMarked;
