package dev.turnout.cli.internal.common;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Dollars on a command line. */
public final class DollarsConverter implements ITypeConverter<BigDecimal> {
    private static final Pattern DOLLARS =
            Pattern.compile("\\$?((?:\\d{1,15}(?:\\.\\d{0,30})?|\\.\\d{1,30})(?:[eE][+-]?\\d{1,2})?)");

    @Override
    public BigDecimal convert(String text) {
        Matcher amount = DOLLARS.matcher(text.strip());
        if (!amount.matches()) {
            throw new TypeConversionException("'" + text + "' is not an amount of dollars; write one such as 11.45");
        }
        return new BigDecimal(amount.group(1));
    }
}
