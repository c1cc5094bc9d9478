package dev.turnout.prefill.internal.encoder;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import dev.turnout.routing.ConfigException;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A transformer on ONNX Runtime. Nothing native is loaded before the first of these is made. */
final class OnnxEncoder implements Encoder {
    /** Routers are never closed: a reload of the routes file just drops them. */
    private static final Cleaner CLEANER = Cleaner.create();

    private final EncodingSpec.Onnx recipe;
    private final OrtEnvironment runtime;
    private final OrtSession session;
    private final Map<String, NodeInfo> inputs;
    private final List<String> outputs;
    private final Tokenizer tokenizer;
    private final int headWidth;

    private OnnxEncoder(ModelFolder folder, EncodingSpec.Onnx recipe) throws IOException, OrtException {
        this.recipe = recipe;
        Path weights = folder.weightsFile();
        OnnxGraph graph = new OnnxGraph(weights);
        outputs = recipe.layers().stream()
                .map(layer -> graph.hiddenState(layer, folder.depth())
                        .orElseThrow(() -> new ConfigException("cannot find layer " + layer + " in " + weights
                                + "; try --layers " + folder.depth() + ", or export the model again with"
                                + " `optimum-cli export onnx --task feature-extraction`")))
                .toList();
        headWidth = folder.headWidth();
        runtime = OrtEnvironment.getEnvironment(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
        runtime.setTelemetry(false);
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            // Its default counts the host's cores, not the container's, and keeps them spinning between prompts.
            options.setIntraOpNumThreads(Math.min(8, Runtime.getRuntime().availableProcessors()));
            options.addConfigEntry("session.intra_op.allow_spinning", "0");
            options.addConfigEntry(
                    "session.model_external_initializers_file_folder_path",
                    weights.resolveSibling("").toAbsolutePath().toString());
            session = runtime.createSession(graph.endingAt(outputs), options);
        }
        closeWithThis(session);
        inputs = session.getInputInfo();
        tokenizer = new Tokenizer(folder.tokenizer(), Template.parse(recipe.template()), recipe.maxLength());
        closeWithThis(tokenizer);
    }

    /** Loads the model and runs it once, so that one which cannot run fails now. */
    static Encoder open(ModelFolder folder, EncodingSpec.Onnx recipe) {
        try {
            Encoder encoder = new OnnxEncoder(folder, recipe);
            encoder.encode(List.of("Hello"));
            return encoder;
        } catch (ConfigException e) {
            throw e;
        } catch (IOException | OrtException | RuntimeException | LinkageError e) {
            throw new ConfigException("cannot load the encoder " + recipe.name() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public EncodingSpec recipe() {
        return recipe;
    }

    /** One prompt at a time: on a CPU a batch gains nothing, and its padding costs. */
    @Override
    public List<Activations> encode(List<String> prompts) throws IOException {
        try {
            List<Activations> all = new ArrayList<>();
            for (String prompt : prompts) {
                all.add(run(tokenizer.tokens(prompt)));
            }
            return all;
        } catch (OrtException e) {
            throw new IOException("ONNX Runtime failed: " + e.getMessage(), e);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private Activations run(long[] tokens) throws OrtException, IOException {
        Map<String, OnnxTensor> feed = new HashMap<>();
        try {
            for (NodeInfo input : inputs.values()) {
                feed.put(input.getName(), tensor(input, tokens));
            }
            try (OrtSession.Result result = session.run(feed)) {
                List<float[]> layers = new ArrayList<>();
                for (String output : outputs) {
                    layers.add(pool(((OnnxTensor) result.get(output).orElseThrow()).getFloatBuffer(), tokens.length));
                }
                return Activations.checked(layers);
            }
        } finally {
            OnnxValue.close(feed);
        }
    }

    private OnnxTensor tensor(NodeInfo input, long[] tokens) throws OrtException, IOException {
        String name = input.getName();
        if (name.startsWith("past_key_values") && input.getInfo() instanceof TensorInfo past) {
            return noPast(past.getShape(), past.type);
        }
        long[] values = switch (name) {
            case "input_ids" -> tokens;
            case "attention_mask" -> LongStream.of(tokens).map(token -> 1).toArray();
            case "token_type_ids" -> new long[tokens.length];
            case "position_ids" -> LongStream.range(0, tokens.length).toArray();
            default ->
                throw new IOException("the model wants an input `" + name
                        + "`; export it with `optimum-cli export onnx --task feature-extraction`");
        };
        return OnnxTensor.createTensor(runtime, new long[][] {values});
    }

    /** An empty attention cache: batch, heads, positions, head width. */
    private OnnxTensor noPast(long[] declared, OnnxJavaType type) throws OrtException, IOException {
        if (declared.length != 4) {
            throw new IOException("the model's attention cache has an unknown shape; export it without one");
        }
        long[] shape = {1, declared[1], 0, declared[3] > 0 ? declared[3] : headWidth};
        return OnnxTensor.createTensor(runtime, ByteBuffer.allocateDirect(0), shape, type);
    }

    private float[] pool(FloatBuffer states, int tokens) throws IOException {
        if (tokens == 0) {
            throw new IOException("the prompt holds nothing that the tokenizer reads");
        }
        float[] pooled = new float[states.remaining() / tokens];
        int first = recipe.pooling() == EncodingSpec.Pooling.LAST ? tokens - 1 : 0;
        for (int token = first; token < tokens; token++) {
            for (int i = 0; i < pooled.length; i++) {
                pooled[i] += states.get(token * pooled.length + i) / (tokens - first);
            }
        }
        return pooled;
    }

    private void closeWithThis(AutoCloseable resource) {
        CLEANER.register(this, () -> close(resource));
    }

    private static void close(AutoCloseable resource) {
        try {
            resource.close();
        } catch (Exception e) {
            System.getLogger(OnnxEncoder.class.getName()).log(System.Logger.Level.WARNING, "cannot free an encoder", e);
        }
    }
}
