package dev.turnout.prefill.internal.model;

import dev.turnout.wire.internal.Json;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.ejml.data.FMatrixRMaj;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Named float32 matrices in the safetensors format: the header's length, a JSON header, then the numbers. Whatever is
 * wrong with a file is an {@link IllegalArgumentException}.
 */
final class Tensors {
    /** Stands for a size that the file may choose. */
    static final int ANY = -1;

    private final Map<String, FMatrixRMaj> matrices = new LinkedHashMap<>();

    void put(String name, FMatrixRMaj matrix) {
        matrices.put(name, matrix);
    }

    void put(String name, float[] row) {
        put(name, FMatrixRMaj.wrap(1, row.length, row));
    }

    boolean has(String name) {
        return matrices.containsKey(name);
    }

    FMatrixRMaj matrix(String name, int rows, int columns) {
        FMatrixRMaj matrix = matrices.get(name);
        if (matrix == null
                || (rows != ANY && rows != matrix.numRows)
                || (columns != ANY && columns != matrix.numCols)) {
            throw new IllegalArgumentException("the tensor " + name + " is missing or of the wrong shape");
        }
        return matrix;
    }

    float[] row(String name, int length) {
        return matrix(name, 1, length).data;
    }

    byte[] toBytes() {
        ObjectNode header = Json.object();
        int size = 0;
        for (Map.Entry<String, FMatrixRMaj> entry : matrices.entrySet()) {
            FMatrixRMaj matrix = entry.getValue();
            ObjectNode tensor = header.putObject(entry.getKey()).put("dtype", "F32");
            tensor.putArray("shape").add(matrix.numRows).add(matrix.numCols);
            int start = size;
            size += matrix.getNumElements() * Float.BYTES;
            tensor.putArray("data_offsets").add(start).add(size);
        }
        String json = header.toString();
        byte[] aligned = (json + " ".repeat(-json.length() & 7)).getBytes(StandardCharsets.US_ASCII);
        ByteBuffer bytes =
                ByteBuffer.allocate(Long.BYTES + aligned.length + size).order(ByteOrder.LITTLE_ENDIAN);
        var numbers = bytes.putLong(aligned.length).put(aligned).asFloatBuffer();
        matrices.values().forEach(matrix -> numbers.put(matrix.data, 0, matrix.getNumElements()));
        return bytes.array();
    }

    static Tensors read(byte[] file) {
        ByteBuffer bytes = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
        long headerLength = file.length < Long.BYTES ? -1 : bytes.getLong();
        if (headerLength < 0 || headerLength > bytes.remaining()) {
            throw new IllegalArgumentException("it is not a safetensors file");
        }
        int start = Long.BYTES + (int) headerLength;
        long unclaimed = (long) file.length - start;
        Tensors tensors = new Tensors();
        for (Map.Entry<String, JsonNode> entry :
                Json.MAPPER.readTree(file, Long.BYTES, (int) headerLength).properties()) {
            if (entry.getKey().equals("__metadata__")) {
                continue;
            }
            JsonNode tensor = entry.getValue();
            int rows = tensor.path("shape").path(0).asInt(-1);
            int columns = tensor.path("shape").path(1).asInt(-1);
            int offset = tensor.path("data_offsets").path(0).asInt(-1);
            long count = (long) rows * columns;
            if (!tensor.path("dtype").asString("").equals("F32")
                    || rows < 1
                    || columns < 1
                    || offset < 0
                    || count > Math.min(unclaimed, (long) file.length - start - offset) / Float.BYTES) {
                throw new IllegalArgumentException("a tensor is not a float32 matrix within the file");
            }
            unclaimed -= count * Float.BYTES;
            tensors.put(entry.getKey(), finite(bytes.position(start + offset), rows, columns));
        }
        return tensors;
    }

    private static FMatrixRMaj finite(ByteBuffer bytes, int rows, int columns) {
        FMatrixRMaj matrix = new FMatrixRMaj(rows, columns);
        bytes.asFloatBuffer().get(matrix.data);
        for (float value : matrix.data) {
            if (!Float.isFinite(value)) {
                throw new IllegalArgumentException("a tensor holds a value that is not a finite number");
            }
        }
        return matrix;
    }
}
