package dev.turnout.lab.internal.present;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** One part of a finding. A terminal leaves the plots out, so their figures belong in a table too. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Block.Note.class, name = "note"),
    @JsonSubTypes.Type(value = Table.class, name = "table"),
    @JsonSubTypes.Type(value = Bars.class, name = "bars"),
    @JsonSubTypes.Type(value = Chart.class, name = "chart")
})
public sealed interface Block permits Block.Note, Table, Bars, Chart {
    /** A paragraph. */
    record Note(String text) implements Block {}
}
