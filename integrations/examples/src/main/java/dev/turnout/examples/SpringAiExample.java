package dev.turnout.examples;

import dev.turnout.routing.Receipt;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.tool.annotation.Tool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** An agent that moves to a strong model when it is stuck, as application.yaml says. Needs OPENAI_API_KEY. */
@SpringBootApplication(proxyBeanMethods = false)
public class SpringAiExample {
    @Tool(name = "run_tests", description = "Runs the project's tests")
    String runTests() {
        return "FAILED test_sum: expected 4, got 5";
    }

    @EventListener
    void print(Receipt receipt) {
        System.out.println(receipt.label() + " $" + receipt.knownCostUsd());
    }

    public static void main(String[] args) {
        try (ConfigurableApplicationContext application = SpringApplication.run(SpringAiExample.class, args)) {
            ChatClient client = application.getBean(ChatClient.Builder.class).build();
            System.out.println(client.prompt("Make the tests pass.")
                    .tools(application.getBean(SpringAiExample.class))
                    .call()
                    .content());
        }
    }
}
