package dev.turnout.wire.internal.request;

import dev.turnout.wire.internal.request.json.Node;
import java.util.List;

/** The parts of a history whose tokens its bytes do not tell, in any format. */
final class Attachments {
    private int images;
    private long inlineImageBytes;
    private long inlineFileBytes;
    private boolean unseen;

    private Attachments() {}

    static Attachments in(Node body) {
        Attachments found = new Attachments();
        found.search(body.get("messages"));
        found.search(body.get("input"));
        return found;
    }

    private void search(Node blocks) {
        for (Node block : blocks.isObject() ? List.of(blocks) : blocks.elements()) {
            Node source = block.get("source");
            switch (block.type()) {
                case "image" -> image(source.get("data"));
                case "image_url" -> image(block.get("image_url").get("url"));
                case "input_image", "computer_screenshot" -> image(block.get("image_url"));
                case "document" -> {
                    if (!source.type().equals("text") && !source.has("content")) {
                        file(source.get("data"));
                    }
                    search(source.get("content"));
                }
                case "file" -> file(block.get("file").get("file_data"));
                case "input_file" -> file(block.get("file_data"));
                case "item_reference", "video_url", "audio_url", "container_upload" -> unseen = true;
                default -> {
                    search(block.get("content"));
                    search(block.get("output"));
                }
            }
        }
    }

    private void image(Node data) {
        images++;
        inlineImageBytes += data.isString() ? data.length() : 0;
    }

    private void file(Node data) {
        unseen |= !data.isString() || data.text().startsWith("http");
        inlineFileBytes += data.length();
    }

    int images() {
        return images;
    }

    long inlineImageBytes() {
        return inlineImageBytes;
    }

    long inlineFileBytes() {
        return inlineFileBytes;
    }

    /** Whether the provider will read something of any size that the body only names. */
    boolean unseen() {
        return unseen;
    }
}
