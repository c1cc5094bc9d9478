/** Checked edits of the delegation settings, for commands and pages alike. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.editor;

import org.jspecify.annotations.NullMarked;
