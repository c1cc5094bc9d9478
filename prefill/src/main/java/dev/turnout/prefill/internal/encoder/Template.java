package dev.turnout.prefill.internal.encoder;

import dev.turnout.routing.ConfigException;
import java.util.List;
import java.util.Map;

/** The text around a prompt. A model's own chat template is a program, so we recognise its family and run none. */
record Template(String before, String after) {
    static final String PROMPT = "{prompt}";

    /** A marker in a chat template, and that family's user turn up to where the assistant begins. */
    private static final List<Map.Entry<String, String>> FAMILIES = List.of(
            Map.entry("<|im_sep|>", "<|im_start|>user<|im_sep|>{prompt}<|im_end|><|im_start|>assistant<|im_sep|>"),
            Map.entry("<|im_start|>", "<|im_start|>user\n{prompt}<|im_end|>\n<|im_start|>assistant\n"),
            Map.entry(
                    "<|start_header_id|>",
                    "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\n{prompt}<|eot_id|>"
                            + "<|start_header_id|>assistant<|end_header_id|>\n\n"),
            Map.entry("<start_of_turn>", "<bos><start_of_turn>user\n{prompt}<end_of_turn>\n<start_of_turn>model\n"),
            Map.entry("<|end|>", "<|user|>\n{prompt}<|end|>\n<|assistant|>\n"),
            Map.entry("[INST]", "<s>[INST] {prompt} [/INST]"));

    static Template parse(String text) {
        int at = text.indexOf(PROMPT);
        if (at < 0 || at != text.lastIndexOf(PROMPT)) {
            throw new ConfigException("the template must hold " + PROMPT + " once, where the prompt goes");
        }
        return new Template(text.substring(0, at), text.substring(at + PROMPT.length()));
    }

    /** The template for a model with this chat template, which is empty for a base model. */
    static String recognise(String chatTemplate, String model) {
        if (chatTemplate.isEmpty()) {
            return PROMPT;
        }
        return FAMILIES.stream()
                .filter(family -> chatTemplate.contains(family.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new ConfigException("the chat template of " + model
                        + " is of no family that Turnout knows; give its user turn with --template, or --template '"
                        + PROMPT + "' for none"));
    }

    /** Whether the tokenizer must add the model's special tokens itself, since the template spells out none. */
    boolean plain() {
        return !before.startsWith("<") && after.isEmpty();
    }
}
