/** The commands that show and edit config.yaml, profiles and plugins. Not public API. */
@NullMarked
package dev.turnout.cli.internal.settings;

import org.jspecify.annotations.NullMarked;
