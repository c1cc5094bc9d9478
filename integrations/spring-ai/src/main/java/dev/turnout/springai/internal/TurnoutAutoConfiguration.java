package dev.turnout.springai.internal;

import dev.turnout.delegation.Delegation;
import dev.turnout.routing.ConfigException;
import dev.turnout.routing.internal.config.Suggestions;
import dev.turnout.routing.internal.integration.ChatModelRoute;
import dev.turnout.springai.DelegateTaskTool;
import dev.turnout.springai.TurnoutChatModel;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Makes a routed model the application's primary one, when a route or targets are among the properties. */
@AutoConfiguration
public final class TurnoutAutoConfiguration {
    private static final String BEAN = "turnoutChatModel";

    private TurnoutAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @Conditional(Wanted.class)
    @EnableConfigurationProperties(TurnoutProperties.class)
    static class Routing {
        @Bean(BEAN)
        @Primary
        @ConditionalOnMissingBean
        TurnoutChatModel turnoutChatModel(TurnoutProperties properties, ApplicationContext context) {
            TurnoutChatModel.Builder builder =
                    TurnoutChatModel.builder().strategy(properties.strategy()).onReceipt(context::publishEvent);
            properties.targets().forEach((name, target) -> {
                ChatModel model = context.getBean(bean(name, target.bean(), context), ChatModel.class);
                builder.target(name, model, target.model());
                if (!target.price().isEmpty()) {
                    boolean anthropic =
                            model.getOptions().getClass().getSimpleName().startsWith("Anthropic");
                    builder.price(
                            name,
                            ChatModelRoute.price(
                                    name, TurnoutProperties.table(target.price()), anthropic ? "anthropic" : ""));
                }
            });
            return builder.build();
        }

        private static String bean(String target, @Nullable String named, ApplicationContext context) {
            List<String> beans = Stream.of(context.getBeanNamesForType(ChatModel.class))
                    .filter(name -> !name.equals(BEAN))
                    .toList();
            String wanted = named == null ? target : named.strip();
            if (beans.contains(wanted)) {
                return wanted;
            }
            if (named == null && beans.size() == 1) {
                return beans.getFirst();
            }
            throw new ConfigException("turnout.targets." + target + ".bean: no chat model is called `" + wanted + "`; "
                    + (beans.isEmpty() ? "add a provider's starter" : Suggestions.remedy(wanted, beans)));
        }
    }

    /** Children can run commands, so the tool waits for the application to declare a {@link Delegation}. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Delegation.class)
    static class Delegating {
        @Bean
        @ConditionalOnBean(Delegation.class)
        @ConditionalOnMissingBean
        DelegateTaskTool delegateTaskTool(Delegation delegation) {
            return new DelegateTaskTool(delegation);
        }
    }

    /** Either half will do, so that a missing other half is an error and not an application that does not route. */
    static final class Wanted implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            for (var source : ConfigurationPropertySources.get(context.getEnvironment())) {
                if (Stream.of("turnout.route", "turnout.targets")
                        .map(ConfigurationPropertyName::of)
                        .anyMatch(name -> source.containsDescendantOf(name) == ConfigurationPropertyState.PRESENT)) {
                    return true;
                }
            }
            return false;
        }
    }
}
