/** JSON that can be edited while everything untouched keeps its bytes. */
@NullMarked
package dev.turnout.wire.internal.json;

import org.jspecify.annotations.NullMarked;
