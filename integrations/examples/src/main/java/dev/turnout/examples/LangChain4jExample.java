package dev.turnout.examples;

import dev.langchain4j.agent.tool.Tool;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.Result;
import dev.turnout.langchain4j.TurnoutChatModel;
import dev.turnout.langchain4j.TurnoutResponseMetadata;
import dev.turnout.routing.Receipt;
import dev.turnout.routing.Strategy;

/** An agent that moves to a strong model when it is stuck. Needs OPENAI_API_KEY; an argument replaces the address. */
public final class LangChain4jExample {
    interface Agent {
        Result<String> work(String task);
    }

    @Tool(name = "run_tests", value = "Runs the project's tests")
    String runTests() {
        return "FAILED test_sum: expected 4, got 5";
    }

    public static void main(String[] args) {
        var openAi = OpenAiChatModel.builder()
                .baseUrl(args.length > 0 ? args[0] : "https://api.openai.com/v1")
                .apiKey(System.getenv("OPENAI_API_KEY"));
        ChatModel model = TurnoutChatModel.builder()
                .target("weak", openAi.modelName("gpt-5-mini").build())
                .target("strong", openAi.modelName("gpt-5").build())
                .strategy(Strategy.escalation("weak", "strong", "weak"))
                .build();
        Agent agent = AiServices.builder(Agent.class)
                .chatModel(model)
                .tools(new LangChain4jExample())
                .build();

        ChatResponse last = agent.work("Make the tests pass.").finalResponse();
        Receipt receipt = TurnoutResponseMetadata.of(last).receipt();
        System.out.println(last.aiMessage().text());
        System.out.println(receipt.label() + " $" + receipt.knownCostUsd());
    }
}
