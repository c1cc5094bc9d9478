package dev.turnout.wire.internal.json;

import dev.turnout.wire.internal.WireException;
import java.util.List;

/** Reads a value that must have a type, or refuses with its place. */
public final class Expect {
    private Expect() {}

    public static String string(Node node) {
        return that(node, node.isString(), "a string").text();
    }

    public static String name(Node node) {
        String name = node.text();
        that(node, !name.isBlank(), "a string that is not blank");
        return name;
    }

    public static Node object(Node node) {
        return that(node, node.isObject(), "an object");
    }

    /** The objects in an array; none if it is absent. */
    public static List<Node> objects(Node node) {
        that(node, node.isArray() || !node.present(), "an array");
        node.elements().forEach(Expect::object);
        return node.elements();
    }

    /** A boolean; false if it is absent. */
    public static boolean flag(Node node) {
        return that(node, node.isTrue() || node.isFalse() || !node.present(), "true or false")
                .isTrue();
    }

    /** A whole number, held to the range of an int. */
    public static int count(Node node) {
        double number = node.number();
        that(node, number >= 0 && number == Math.rint(number), "a whole number, zero or more");
        return (int) number;
    }

    public static Node that(Node node, boolean holds, String expected) {
        if (!holds) {
            throw wrong(node, expected);
        }
        return node;
    }

    public static WireException wrong(Node node, String expected) {
        return new WireException(
                node.path(), node.path() + (node.present() ? " must be " : " is missing. Set it to ") + expected + ".");
    }
}
