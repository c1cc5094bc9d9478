package dev.turnout.cli.internal.common;

import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.ledger.internal.Ledger;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --store}, for every command that uses the ledger. */
public final class StoreOption {
    @Option(
            names = "--store",
            paramLabel = "FILE|URL",
            description = "The ledger: a SQLite file or postgres://USER:PASSWORD@HOST/DATABASE. Default: TURNOUT_STORE,"
                    + " the routes file's store, or $TURNOUT_HOME/turnout.db.")
    private @Nullable String location;

    /** As typed, if it was. */
    public @Nullable String given() {
        return location;
    }

    public Ledger open(ProcessEnvironment processEnvironment, LedgerConfig accounting) {
        String place = accounting.location(location, processEnvironment.environment(), processEnvironment.home());
        Ledger ledger = Ledger.open(place, processEnvironment.home(), InstantSource.system());
        ledger.accounts().useZone(accounting.zone());
        return ledger;
    }
}
