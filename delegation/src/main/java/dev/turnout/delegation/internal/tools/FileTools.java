package dev.turnout.delegation.internal.tools;

import dev.turnout.delegation.internal.settings.KnownSecrets;
import dev.turnout.engine.internal.config.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** {@code read_file}, {@code write_file} and {@code patch}. */
final class FileTools {
    private static final int LINES = 2_000;
    private static final int LONGEST_LINE = 4_000;

    /** Siblings that patch one file must not lose each other's edits. The few locks also bound the files in memory. */
    private static final List<Lock> LOCKS =
            Stream.<Lock>generate(ReentrantLock::new).limit(4).toList();

    private final PathPolicy pathPolicy;
    private final KnownSecrets secrets;
    private final GitFileGuard gitFiles;
    private final ToolAccess.Writes writes;
    private final SeenFiles seen = new SeenFiles();

    FileTools(PathPolicy pathPolicy, ToolEnvironment toolEnvironment, ToolAccess.Writes writes) {
        this.writes = writes;
        this.pathPolicy = pathPolicy;
        this.secrets = toolEnvironment.secrets();
        this.gitFiles = new GitFileGuard(toolEnvironment);
    }

    private interface FileAction {
        String run(Path path, ToolArguments arguments) throws IOException;
    }

    List<AgentTool> instruments() {
        return List.of(
                onOneFile("read_file", this::read),
                onOneFile("write_file", this::write),
                onOneFile("patch", this::patch));
    }

    static Lock lockOf(Path path) {
        return LOCKS.get(Math.floorMod(path.hashCode(), LOCKS.size()));
    }

    private AgentTool onOneFile(String name, FileAction action) {
        return AgentTool.builtIn(name, arguments -> {
            Path path = pathPolicy.resolveFile(arguments.string("path"));
            if (!name.equals("read_file")) {
                gitFiles.check(pathPolicy.root(), path);
            }
            Lock lock = lockOf(path);
            lock.lockInterruptibly();
            try {
                String result = action.run(path, arguments);
                if (!name.equals("read_file")) {
                    writes.wrote(path);
                }
                return result;
            } finally {
                lock.unlock();
            }
        });
    }

    private String read(Path path, ToolArguments arguments) throws IOException {
        EditableText file = EditableText.read(pathPolicy, path);
        seen.saw(path, file);
        String text = file.text();
        int first = arguments.positiveOr("offset", 1);
        int limit = arguments.positiveOr("limit", LINES);
        long total = text.lines().count();
        if (first > total) {
            return total == 0 ? "[the file is empty]" : "[the file has only " + total + " lines]";
        }
        StringBuilder page = new StringBuilder();
        int number = first;
        Iterator<String> lines = text.lines().skip(first - 1L).limit(limit).iterator();
        for (; lines.hasNext(); number++) {
            String line = number + "|" + BoundedOutput.shorten(secrets.redact(lines.next()), LONGEST_LINE) + "\n";
            if (page.length() + line.length() > BoundedOutput.ROOM) {
                break;
            }
            page.append(line);
        }
        return number > total ? page.toString() : page + "[" + total + " lines in all; go on at offset " + number + "]";
    }

    private String write(Path path, ToolArguments arguments) throws IOException {
        String content = arguments.string("content");
        EditableText old = EditableText.EMPTY;
        if (Files.exists(path)) {
            old = EditableText.read(pathPolicy, path);
            if (!seen.knows(path, old)) {
                throw EditableText.changed(path);
            }
            if (content.contains(Secrets.REDACTED)
                    && !secrets.redact(old.text()).equals(old.text())) {
                throw new ToolFailure(path + " holds a secret, which you were shown as " + Secrets.REDACTED
                        + ". Writing that back would destroy it; use patch on the other lines");
            }
        }
        Files.createDirectories(path.getParent());
        seen.saw(path, old.overwrite(pathPolicy, path, old.withOwnLineEnds(content)));
        return "Wrote " + arguments.string("path") + ".";
    }

    private String patch(Path path, ToolArguments arguments) throws IOException {
        EditableText file = EditableText.read(pathPolicy, path);
        String old = EditableText.unix(arguments.string("old_string"));
        String replacement = file.withOwnLineEnds(arguments.string("new_string"));
        if (old.isEmpty()) {
            throw new ToolFailure("old_string is empty; to make a file, use write_file");
        }
        List<Integer> bounds = occurrences(file.text(), old);
        int count = bounds.size() / 2;
        if (count == 0) {
            throw new ToolFailure("could not find old_string in " + path + "; read the file and copy the text exactly");
        }
        if (count > 1 && !arguments.flag("replace_all")) {
            throw new ToolFailure("old_string occurs " + count + " times; add lines around it, or set replace_all");
        }
        if ((long) count * replacement.length() > EditableText.MAX_BYTES) {
            throw new ToolFailure(path + " would be larger than 8 MiB; edit it with the terminal");
        }
        StringBuilder next = new StringBuilder();
        int kept = 0;
        for (int i = 0; i < bounds.size(); i += 2) {
            next.append(file.text(), kept, bounds.get(i)).append(replacement);
            kept = bounds.get(i + 1);
        }
        boolean known = seen.knows(path, file);
        EditableText patched = file.overwrite(
                pathPolicy, path, next.append(file.text().substring(kept)).toString());
        if (known) {
            seen.saw(path, patched);
        }
        return "Replaced " + count + (count == 1 ? " place" : " places") + " in " + arguments.string("path") + ".";
    }

    /** The start and end of each occurrence in turn, whichever line ends the text has there. */
    private static List<Integer> occurrences(String text, String old) {
        String unix = EditableText.unix(text);
        List<Integer> bounds = new ArrayList<>();
        for (int at = unix.indexOf(old); at >= 0; at = unix.indexOf(old, at + old.length())) {
            bounds.add(at);
            bounds.add(at + old.length());
        }
        int inText = 0;
        int inUnix = 0;
        for (int i = 0; i < bounds.size(); i++) {
            for (; inUnix < bounds.get(i); inUnix++) {
                inText += text.startsWith("\r\n", inText) ? 2 : 1;
            }
            bounds.set(i, inText);
        }
        return bounds;
    }
}
