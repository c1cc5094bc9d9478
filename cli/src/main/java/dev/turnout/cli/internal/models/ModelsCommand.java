package dev.turnout.cli.internal.models;

import dev.turnout.cli.internal.common.ConfigOption;
import dev.turnout.cli.internal.common.OutputOptions;
import dev.turnout.cli.internal.common.ProcessEnvironment;
import dev.turnout.cli.internal.common.TerminalText;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.price.Catalogue;
import dev.turnout.routing.internal.price.Listing;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Shows what Turnout believes about models. */
@Command(
        name = "models",
        description = "Show the prices, limits and settings that Turnout knows for each model, and their source.",
        sortOptions = false)
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class ModelsCommand implements Runnable {
    private final ProcessEnvironment processEnvironment;

    @Parameters(
            arity = "0..1",
            paramLabel = "NAME",
            description = "A model's id for all about it, or a provider or part of an id for a list.")
    private @Nullable String name;

    @Mixin
    private OutputOptions output;

    @Mixin
    private ConfigOption routes;

    private ModelsCommand(ProcessEnvironment processEnvironment) {
        this.processEnvironment = processEnvironment;
    }

    /** The command with its subcommand. */
    public static CommandLine in(ProcessEnvironment processEnvironment) {
        return new CommandLine(new ModelsCommand(processEnvironment))
                .addSubcommand(new ModelsUpdateCommand(processEnvironment));
    }

    @Override
    public void run() {
        List<Catalogue> catalogues = routes.prices(processEnvironment).catalogues();
        ModelsFinding models = new ModelsFinding(catalogues, Instant.now());
        String wanted = name == null ? "" : name.strip().toLowerCase(Locale.ROOT);
        List<Listing> exact =
                wanted.isEmpty() ? List.of() : distinct(catalogues.stream().flatMap(each -> each.everywhere(wanted)));
        List<Listing> shown = !exact.isEmpty()
                ? exact
                : distinct(catalogues.stream()
                        .flatMap(Catalogue::all)
                        .filter(listing -> (listing.provider() + "/" + listing.id())
                                .toLowerCase(Locale.ROOT)
                                .contains(wanted)));
        if (shown.isEmpty()) {
            throw new ConfigException(
                    "no known model is named like `" + TerminalText.inert(wanted)
                            + "`. `turnout models` lists them, and `turnout models update` fetches newer ones. A target's `price` needs no listing");
        }
        output.show(exact.isEmpty() ? models.list(shown) : models.details(shown), models.json(shown));
    }

    /** The first listing of each model counts. */
    private static List<Listing> distinct(Stream<Listing> listings) {
        Map<String, Listing> first = new TreeMap<>();
        listings.forEach(listing -> first.putIfAbsent(listing.provider() + "/" + listing.id(), listing));
        return List.copyOf(first.values());
    }
}
