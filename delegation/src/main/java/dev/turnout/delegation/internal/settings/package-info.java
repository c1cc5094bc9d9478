/** The files of the home folder: config.yaml, profiles and plugins. Not public API. */
@NullMarked
package dev.turnout.delegation.internal.settings;

import org.jspecify.annotations.NullMarked;
