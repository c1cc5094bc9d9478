package dev.turnout.springai;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.prompt.ChatOptions;
import org.springframework.ai.model.tool.DefaultToolCallingChatOptions;
import org.springframework.ai.model.tool.StructuredOutputChatOptions;
import org.springframework.ai.model.tool.ToolCallingChatOptions;

/** The options that every provider has. A {@code ChatClient} offers tools and schemas only to a model with such. */
final class RouteOptions extends DefaultToolCallingChatOptions implements StructuredOutputChatOptions {
    private final @Nullable String schema;

    private RouteOptions(ToolCallingChatOptions common, @Nullable String schema) {
        super(
                common.getToolCallbacks(),
                common.getToolContext(),
                common.getModel(),
                common.getFrequencyPenalty(),
                common.getMaxTokens(),
                common.getPresencePenalty(),
                common.getStopSequences(),
                common.getTemperature(),
                common.getTopK(),
                common.getTopP());
        this.schema = schema;
    }

    @Override
    public @Nullable String getOutputSchema() {
        return schema;
    }

    @Override
    public Draft mutate() {
        return new Draft().combineWith(super.mutate()).outputSchema(schema);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RouteOptions that && super.equals(that) && Objects.equals(schema, that.schema);
    }

    @Override
    public int hashCode() {
        return Objects.hash(super.hashCode(), schema);
    }

    static final class Draft extends DefaultToolCallingChatOptions.Builder<Draft>
            implements StructuredOutputChatOptions.Builder<Draft> {
        private @Nullable String schema;

        @Override
        public Draft outputSchema(@Nullable String json) {
            schema = json;
            return this;
        }

        @Override
        public Draft combineWith(ChatOptions.Builder<?> other) {
            super.combineWith(other);
            if (other.build() instanceof StructuredOutputChatOptions given && given.getOutputSchema() != null) {
                schema = given.getOutputSchema();
            }
            return this;
        }

        @Override
        public RouteOptions build() {
            return new RouteOptions(super.build(), schema);
        }
    }
}
