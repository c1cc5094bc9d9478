/** Routing among LangChain4j chat models. */
@NullMarked
package dev.turnout.langchain4j;

import org.jspecify.annotations.NullMarked;
