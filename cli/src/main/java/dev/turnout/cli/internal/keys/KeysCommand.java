package dev.turnout.cli.internal.keys;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.StoreOption;
import dev.turnout.engine.internal.config.Dollars;
import dev.turnout.engine.internal.config.LedgerConfig;
import dev.turnout.ledger.internal.Key;
import dev.turnout.ledger.internal.KeyStatus;
import dev.turnout.ledger.internal.Keys;
import dev.turnout.ledger.internal.Ledger;
import dev.turnout.routing.ConfigException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Issues, changes and revokes keys, and looks after their credit. Whoever can open the store is its admin. */
@Command(name = "keys", description = "Create, list, update and revoke keys, and grant them credit.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated field.
public final class KeysCommand {
    private final ProcessEnvironment processEnvironment;

    @Spec
    private CommandSpec spec;

    public KeysCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    @Command(description = "Create a key and print its secret, once.", sortOptions = false)
    void create(@Mixin KeyTerms terms, @Mixin ConfigOption routes, @Mixin StoreOption store) {
        LedgerConfig accounting = routes.accounting(processEnvironment);
        Key key = terms.newKey(accounting);
        requireNotInFile(key.name(), accounting, "choose another name");
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            boolean first = !ledger.keys().everExisted();
            String secret = ledger.keys()
                    .create(key)
                    .orElseThrow(
                            () -> new ConfigException(
                                    "a key named " + key.name()
                                            + " is in use; change it with `turnout keys update`, revoke it first, or choose another name"));
            if (first) {
                awaitRunningGateways();
            }
            out().println(secret);
            PrintWriter notes = spec.commandLine().getErr();
            notes.println("That is the key " + key.name() + ". It is stored hashed, and cannot be shown again.");
            if (first) {
                notes.println("From now on, every call to a gateway on this store needs a key.");
            }
        }
    }

    @Command(description = "Change a key's terms. Its secret and its counts stay.", sortOptions = false)
    void update(@Mixin KeyTerms terms, @Mixin ConfigOption routes, @Mixin StoreOption store) {
        if (terms.isEmpty()) {
            throw new ConfigException("say what to change, such as --allowance day=10; --help lists the terms");
        }
        LedgerConfig accounting = routes.accounting(processEnvironment);
        requireNotInFile(terms.name(), accounting, "change its table there");
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            Key updated = ledger.keys()
                    .update(terms.name(), old -> terms.applyTo(old, accounting))
                    .orElseThrow(KeysCommand::noSuchKey);
            awaitRunningGateways();
            List<Keys.Issued> shown = ledger.keys().list().stream()
                    .filter(each -> each.key().name().equals(updated.name()) && each.revoked() == null)
                    .toList();
            out().println(new KeyList(List.of(), shown).table());
        }
    }

    @Command(description = "List the keys, without their secrets.")
    void list(
            @Option(names = "--json", description = "Print JSON.") boolean json,
            @Mixin ConfigOption routes,
            @Mixin StoreOption store) {
        LedgerConfig accounting = routes.accounting(processEnvironment);
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            KeyList list = new KeyList(accounting.keys(), ledger.keys().list());
            out().println(json ? list.json() : list.table());
        }
    }

    @Command(description = "Revoke a key, on every replica.")
    void revoke(@Parameters(paramLabel = "NAME") String name, @Mixin ConfigOption routes, @Mixin StoreOption store) {
        LedgerConfig accounting = routes.accounting(processEnvironment);
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            boolean revoked = ledger.keys().revoke(name);
            if (revoked) {
                awaitRunningGateways();
                out().println("Revoked " + name + ".");
            }
            requireNotInFile(name, accounting, "remove its table there to revoke it");
            if (!revoked) {
                throw noSuchKey();
            }
        }
    }

    @Command(description = "Grant a key credit, which it spends beyond its allowances while keep-going is on.")
    void credit(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1", paramLabel = "USD") String amount,
            @Mixin ConfigOption routes,
            @Mixin StoreOption store) {
        BigDecimal usd = Dollars.parse(amount).orElseThrow(() -> new ConfigException("USD must be " + Dollars.FORM));
        LedgerConfig accounting = routes.accounting(processEnvironment);
        try (Ledger ledger = store.open(processEnvironment, accounting)) {
            Key key = limited(name, accounting, ledger);
            ledger.accounts().grantCredit(key, usd);
            KeyStatus now = ledger.accounts().standing(key, null);
            out().println(name + " has " + Dollars.exact(now.credit().left()) + " of credit."
                    + (now.keepGoing() ? "" : " To spend it: turnout usage --key '" + name + "' --keep-going on"));
        }
    }

    /** The key of this name, which has to have an allowance. */
    static Key limited(String name, LedgerConfig accounting, Ledger ledger) {
        Key key = accounting.key(name, ledger).orElseThrow(KeysCommand::noSuchKey);
        if (!key.limited()) {
            throw new ConfigException("the key " + name + " has no allowance, so it has no gauges and needs no credit");
        }
        return key;
    }

    /** So that the next line of a script finds the change in force. */
    private static void awaitRunningGateways() {
        LockSupport.parkNanos(Keys.REFRESH.multipliedBy(2).toNanos());
    }

    private static void requireNotInFile(String name, LedgerConfig accounting, String remedy) {
        if (accounting.keys().stream().anyMatch(key -> key.name().equals(name))) {
            throw new ConfigException("the routes file defines the key " + name + "; " + remedy);
        }
    }

    // The name is not repeated, since people paste the secret in its place.
    private static ConfigException noSuchKey() {
        return new ConfigException("no key of that name is in use; `turnout keys list` shows the names");
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
