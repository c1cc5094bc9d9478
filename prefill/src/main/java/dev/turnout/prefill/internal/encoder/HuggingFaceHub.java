package dev.turnout.prefill.internal.encoder;

import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.io.AtomicFiles;
import dev.turnout.wire.internal.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Downloads a model from Hugging Face, once: a model that is on disk is never asked about again. */
record HuggingFaceHub(Path cache, Map<String, String> environment, ProgressListener progress) {
    static final Pattern ID = Pattern.compile("\\w[\\w.-]*(/\\w[\\w.-]*)?");
    private static final Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");
    private static final int CONNECT_MILLIS = 20_000;
    private static final int SILENCE_MILLIS = 300_000;
    private static final int MAX_REDIRECTS = 5;
    private static final int WORTH_SHOWING = 4 << 20;

    /** A downloaded commit. */
    record Copy(ModelFolder folder, String revision) {}

    /** The given commit, or else the one that was the newest when this model was first fetched. */
    Copy fetch(String id, @Nullable String revision, @Nullable String weights) {
        if (!ID.matcher(id).matches()
                || (revision != null && !COMMIT.matcher(revision).matches())) {
            throw new ConfigException(
                    "the encoder `" + id + "` is neither a folder nor a Hugging Face id (owner/name)");
        }
        Path home = cache.resolve(id.replace("/", "--"));
        try {
            Path listing = home.resolve(Objects.requireNonNullElse(revision, "main") + ".json");
            if (!Files.exists(listing)) {
                download("/api/models/" + id + (revision == null ? "" : "/revision/" + revision), listing, id);
            }
            JsonNode model = read(listing);
            String commit = model.path("sha").asString();
            if (!Files.exists(home.resolve(commit + ".json"))) {
                Files.copy(listing, home.resolve(commit + ".json"), StandardCopyOption.REPLACE_EXISTING);
            }
            List<String> files = model.path("siblings").findValuesAsString("rfilename");
            String graph = chosen(weights, files, id, listing);
            Pattern parts = Pattern.compile(Pattern.quote(graph) + "([._]data[\\w.]*)?");
            for (String file : files) {
                Path local = home.resolve(commit).resolve(file);
                if ((ModelFolder.DESCRIPTIONS.contains(file)
                                || parts.matcher(file).matches())
                        && !Files.exists(local)) {
                    download("/" + id + "/resolve/" + commit + "/" + file, local, id + " " + file);
                }
            }
            return new Copy(new ModelFolder(home.resolve(commit), graph), commit);
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigException(
                    "cannot download the encoder " + id + ": " + reason(e) + "; or name a folder that holds it", e);
        }
    }

    /** A repository without ONNX weights may gain them, so its listing is not kept. */
    private static String chosen(@Nullable String weights, List<String> files, String id, Path listing)
            throws IOException {
        try {
            return ModelFolder.weights(weights, files::contains, id);
        } catch (ConfigException none) {
            if (weights == null) {
                Files.delete(listing);
            }
            throw none;
        }
    }

    private static JsonNode read(Path listing) throws IOException {
        try {
            JsonNode model = Json.MAPPER.readTree(listing);
            if (COMMIT.matcher(model.path("sha").asString("")).matches()) {
                return model;
            }
        } catch (JacksonException e) {
            // Such as a proxy's login page; the same remedy as below.
        }
        Files.delete(listing);
        throw new IOException("the hub's answer does not describe a model; check HF_ENDPOINT and any proxy");
    }

    /** The file gets its name only when it is whole. */
    private void download(String path, Path file, String what) throws IOException {
        HttpURLConnection response = get(path);
        long size = response.getContentLengthLong();
        AtomicFiles.write(file, partial -> {
            try (InputStream in = response.getInputStream();
                    OutputStream out = Files.newOutputStream(partial)) {
                byte[] buffer = new byte[1 << 16];
                long done = 0;
                for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                    out.write(buffer, 0, count);
                    done += count;
                    if (Math.max(size, done) >= WORTH_SHOWING) {
                        progress.at(
                                "Downloading " + what + (size > 0 ? " (" + size / 1_000_000 + " MB)" : ""), done, size);
                    }
                }
                if (size >= 0 && done != size) {
                    throw new IOException("the download of " + what + " was cut short; try again");
                }
            }
        });
    }

    /** Follows redirects itself, so that the token goes to the hub alone and not to where its files are stored. */
    private HttpURLConnection get(String path) throws IOException {
        if (Set.of("1", "true", "yes", "on")
                .contains(variable("HF_HUB_OFFLINE", "").toLowerCase(Locale.ROOT))) {
            throw new IOException("it is not in " + cache + ", and HF_HUB_OFFLINE is set; unset that");
        }
        URI first = URI.create(variable("HF_ENDPOINT", "https://huggingface.co").replaceAll("/+$", "") + path);
        URI uri = first;
        for (int hop = 0; hop <= MAX_REDIRECTS; hop++) {
            if (!"https".equals(uri.getScheme())
                    && !("http".equals(uri.getScheme()) && "http".equals(first.getScheme()))) {
                throw new IOException("the hub's address must begin with https://; check HF_ENDPOINT");
            }
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(SILENCE_MILLIS);
            String token = variable("HF_TOKEN", "");
            if (!token.isEmpty() && Objects.equals(uri.getAuthority(), first.getAuthority())) {
                connection.setRequestProperty("Authorization", BearerToken.of(token, "HF_TOKEN"));
            }
            int status = connection.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK) {
                return connection;
            }
            String location = connection.getHeaderField("Location");
            connection.disconnect();
            if (status / 100 != 3 || location == null) {
                throw new IOException(uri.getHost() + " answered " + status
                        + (status / 100 == 4 ? "; check the name, and set HF_TOKEN for a gated model" : "; try again"));
            }
            uri = uri.resolve(location);
        }
        throw new IOException("too many redirects");
    }

    private String variable(String name, String absent) {
        String value = environment.getOrDefault(name, "").strip();
        return value.isEmpty() ? absent : value;
    }

    private static String reason(Exception e) {
        return e.getClass() == IOException.class ? String.valueOf(e.getMessage()) : e.toString();
    }
}
