package dev.turnout.cli.internal.common;

import dev.turnout.lab.internal.present.Finding;
import dev.turnout.lab.internal.present.HtmlPage;
import dev.turnout.lab.internal.present.PlainText;
import dev.turnout.lab.internal.present.ProgressMeter;
import dev.turnout.lab.internal.present.SavedResults;
import dev.turnout.routing.ConfigException;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.JsonNode;

/** {@code --json} and {@code --html}, for every command that ends in a finding. */
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields.
public final class OutputOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(names = "--json", description = "Print JSON in place of the tables.")
    private boolean json;

    private @Nullable Path html;

    /** Checked at once: the work that follows may be long, and may cost money. */
    @Option(names = "--html", paramLabel = "FILE", description = "Also write one self-contained page with plots.")
    void html(@Nullable Path file) {
        Path folder = file == null ? null : file.toAbsolutePath().getParent();
        if (file != null && (folder == null || !Files.isDirectory(folder) || Files.isDirectory(file))) {
            throw new ParameterException(
                    spec.commandLine(), "--html " + file + ": name a file in a folder that exists");
        }
        html = file;
    }

    public boolean json() {
        return json;
    }

    public boolean html() {
        return html != null;
    }

    /** On standard error. Close it before showing the finding. */
    public ProgressMeter progress() {
        return new ProgressMeter(spec.commandLine().getErr(), Ansi.AUTO.enabled(), InstantSource.system());
    }

    /** Prints the finding, or its data for {@code --json}, and writes the page if one was asked for. */
    public void show(Finding finding, JsonNode data) {
        PrintWriter out = spec.commandLine().getOut();
        out.print(json ? pretty(data) + "\n" : PlainText.of(finding));
        out.flush();
        if (html != null) {
            try {
                Files.writeString(html, HtmlPage.of(finding));
            } catch (IOException e) {
                throw new ConfigException("cannot write " + html + ": " + e, e);
            }
        }
    }

    /** Keeps the finding for the dashboard, under this command's name, and shows it. */
    public void saveAndShow(ProcessEnvironment processEnvironment, Finding finding, JsonNode data) {
        try {
            new SavedResults(processEnvironment.home(), InstantSource.system()).save(spec.name(), finding, data);
        } catch (IOException e) {
            spec.commandLine().getErr().println("warning: this result was not saved for the dashboard: " + e);
        }
        show(finding, data);
    }

    private static String pretty(JsonNode data) {
        return Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .with(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .writeValueAsString(data);
    }
}
