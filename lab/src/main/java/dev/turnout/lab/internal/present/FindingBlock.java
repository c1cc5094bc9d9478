package dev.turnout.lab.internal.present;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** One part of a finding. A terminal leaves the plots out, so their figures belong in a table too. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = FindingBlock.Note.class, name = "note"),
    @JsonSubTypes.Type(value = FindingTable.class, name = "table"),
    @JsonSubTypes.Type(value = BarChart.class, name = "bars"),
    @JsonSubTypes.Type(value = Chart.class, name = "chart")
})
public sealed interface FindingBlock permits FindingBlock.Note, FindingTable, BarChart, Chart {
    /** A paragraph. */
    record Note(String text) implements FindingBlock {}
}
