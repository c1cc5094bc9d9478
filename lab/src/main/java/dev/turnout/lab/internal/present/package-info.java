/** A finding, and its forms: terminal text, a page with plots, a saved file. Not public API. */
@NullMarked
package dev.turnout.lab.internal.present;

import org.jspecify.annotations.NullMarked;
