package dev.turnout.prefill.internal.encoder;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.google.protobuf.UnsafeByteOperations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * An ONNX file, opened to get at its hidden states. Published exports put out only the last layer or the logits, but
 * they name each node after the module that it came from, so a layer's result can be found and made an output.
 * Whatever follows the deepest chosen layer is cut off, and costs no time.
 */
final class OnnxGraph {
    // Field numbers of onnx.proto.
    private static final int MODEL_GRAPH = 7;
    private static final int GRAPH_NODE = 1;
    private static final int GRAPH_OUTPUT = 12;
    private static final int NODE_INPUT = 1;
    private static final int NODE_OUTPUT = 2;
    private static final int NODE_NAME = 3;
    private static final int NODE_OPERATOR = 4;
    private static final int VALUE_NAME = 1;

    /** ONNX Runtime's fused add-and-normalise gives the sum as its fourth output. */
    private static final int SUM_OUTPUT = 3;

    private static final String LAST = "last_hidden_state";

    private record Node(String name, String operator, List<String> inputs, List<String> outputs) {}

    private final UnknownFieldSet model;
    private final UnknownFieldSet graph;
    private final List<Node> nodes = new ArrayList<>();

    OnnxGraph(Path file) throws IOException {
        try {
            model = parse(UnsafeByteOperations.unsafeWrap(Files.readAllBytes(file)));
            graph = parse(ByteString.copyFrom(values(model, MODEL_GRAPH)));
            for (ByteString bytes : values(graph, GRAPH_NODE)) {
                UnknownFieldSet node = parse(bytes);
                nodes.add(new Node(
                        String.join("", strings(node, NODE_NAME)),
                        String.join("", strings(node, NODE_OPERATOR)),
                        strings(node, NODE_INPUT),
                        strings(node, NODE_OUTPUT)));
            }
        } catch (InvalidProtocolBufferException e) {
            throw new IOException(file + " is not an ONNX model; in a Git clone, run `git lfs pull`", e);
        }
    }

    /** The tensor that Transformers calls {@code hidden_states[layer]}, in a model of this depth. */
    Optional<String> hiddenState(int layer, int depth) {
        if (layer == depth) {
            return nodes.stream().anyMatch(node -> node.outputs().contains(LAST))
                    ? Optional.of(LAST)
                    : resultOf("^(/model|/transformer)?/(norm|ln_f|layers\\.\\d+/final_norm_layernorm)/");
        }
        // An encoder's layer ends with a normalisation; a decoder's next layer begins with one.
        return resultOf("/layer\\." + (layer - 1) + "/(output/LayerNorm|output_layer_norm)/")
                .or(() -> within("/(layers|h)\\." + layer + "/(input_layernorm|ln_1)/").stream()
                        .findFirst()
                        .flatMap(norm -> norm.operator().startsWith("Skip")
                                ? norm.outputs().stream().skip(SUM_OUTPUT).findFirst()
                                : norm.inputs().stream().findFirst()));
    }

    /** The model with these tensors as its only outputs. */
    byte[] endingAt(List<String> tensors) {
        int last = IntStream.range(0, nodes.size())
                .filter(i -> nodes.get(i).outputs().stream().anyMatch(tensors::contains))
                .max()
                .orElse(-1);
        List<ByteString> outputs = tensors.stream()
                .map(name -> with(
                                UnknownFieldSet.getDefaultInstance(),
                                VALUE_NAME,
                                List.of(ByteString.copyFromUtf8(name)))
                        .toByteString())
                .toList();
        UnknownFieldSet cut = with(graph, GRAPH_NODE, values(graph, GRAPH_NODE).subList(0, last + 1));
        return with(model, MODEL_GRAPH, List.of(with(cut, GRAPH_OUTPUT, outputs).toByteString()))
                .toByteArray();
    }

    private Optional<String> resultOf(String module) {
        return within(module).reversed().stream()
                .flatMap(node -> node.outputs().stream())
                .findFirst();
    }

    /** A module's own arithmetic. Quantising a model adds nodes that borrow the name of the tensor they read. */
    private List<Node> within(String module) {
        Pattern scope = Pattern.compile(module);
        return nodes.stream()
                .filter(node -> scope.matcher(node.name()).find())
                .filter(node ->
                        !node.operator().equals("Constant") && !node.operator().contains("Quantize"))
                .toList();
    }

    private static UnknownFieldSet parse(ByteString bytes) throws InvalidProtocolBufferException {
        return UnknownFieldSet.parseFrom(bytes);
    }

    private static List<ByteString> values(UnknownFieldSet message, int field) {
        return message.getField(field).getLengthDelimitedList();
    }

    private static List<String> strings(UnknownFieldSet message, int field) {
        return values(message, field).stream().map(ByteString::toStringUtf8).toList();
    }

    private static UnknownFieldSet with(UnknownFieldSet message, int field, List<ByteString> values) {
        UnknownFieldSet.Field.Builder replacement = UnknownFieldSet.Field.newBuilder();
        values.forEach(replacement::addLengthDelimited);
        return message.toBuilder().addField(field, replacement.build()).build();
    }
}
