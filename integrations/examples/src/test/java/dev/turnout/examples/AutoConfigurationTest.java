package dev.turnout.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.turnout.delegation.Delegation;
import dev.turnout.routing.Receipt;
import dev.turnout.springai.DelegateTaskTool;
import dev.turnout.springai.TurnoutChatModel;
import dev.turnout.springai.internal.TurnoutAutoConfiguration;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.ai.chat.messages.AssistantMessage;
import org.springframework.ai.chat.metadata.ChatResponseMetadata;
import org.springframework.ai.chat.metadata.DefaultUsage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.chat.model.ChatResponse;
import org.springframework.ai.chat.model.Generation;
import org.springframework.ai.chat.prompt.Prompt;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class AutoConfigurationTest extends Rigged {
    private final ApplicationContextRunner unset = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(TurnoutAutoConfiguration.class))
            .withBean("small", ChatModel.class, () -> saying("small"))
            .withBean("largeModel", ChatModel.class, () -> saying("large"));
    private final ApplicationContextRunner routed = unset.withPropertyValues(
            "turnout.targets.small.model=s",
            "turnout.targets.large.bean=largeModel",
            "turnout.targets.large.model=l",
            "turnout.targets.large.price.input=0.5",
            "turnout.targets.large.price.output=2 ",
            "turnout.route.type=random",
            "turnout.route.targets[0]=small",
            "turnout.route.targets[1]=large",
            "turnout.route.weights[0]=0",
            "turnout.route.weights[1]=1.5",
            "turnout.route.fallbacks=");

    private static ChatModel saying(String name) {
        return prompt -> new ChatResponse(
                List.of(new Generation(
                        new AssistantMessage(name + " as " + prompt.getOptions().getModel()))),
                ChatResponseMetadata.builder()
                        .usage(new DefaultUsage(1000, 100))
                        .build());
    }

    @Test
    void propertiesMakeThePrimaryModel() {
        routed.withClassLoader(new FilteredClassLoader(Delegation.class)).run(context -> {
            ChatResponse response = context.getBean(ChatModel.class).call(new Prompt("Hello"));

            assertThat(response.getResult().getOutput().getText()).isEqualTo("large as l");
            assertThat(response.getMetadata()
                            .<Receipt>get(TurnoutChatModel.RECEIPT)
                            .costUsd())
                    .isEqualByComparingTo("0.0007");
        });
    }

    @Test
    void nothingIsAddedUnasked() throws IOException {
        unset.run(context ->
                assertThat(context).doesNotHaveBean(TurnoutChatModel.class).doesNotHaveBean(DelegateTaskTool.class));

        Delegation delegation = delegation();
        unset.withBean(Delegation.class, () -> delegation)
                .run(context -> assertThat(context).hasSingleBean(DelegateTaskTool.class));
        assertThatThrownBy(() -> delegation.call("{}")).hasMessageContaining("closed");
    }

    @ParameterizedTest
    @CsvSource({
        "turnout.route.type=, turnout.route.type is not set",
        "turnout.route.sead=1, seed",
        "turnout.targets.large.bean=largeMode, largeModel",
        "turnout.targets.large.modle=l, turnout.targets.large.modle",
        "turnout.targets.large.price.input=cheap, large.input"
    })
    void aFaultIsNamedAtStart(String property, String words) {
        routed.withPropertyValues(property)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining(words));
    }
}
