package dev.governedexecutors.engine;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys that are in use. A key's oldest task <em>has the turn</em>, whether it is queued or running; the others wait in
 * its line. A key with no task has no entry. Guarded by the floor's lock.
 */
final class Keys {
    private static final int ROOMY = 1 << 12;

    private Map<Route.Key, Line> lines = new HashMap<>(0);
    private int most;
    private int withFollowers;

    static final class Line {
        private final Route.Key key;
        private Task turn;
        private @Nullable Chain<Turns.Entry> followers;

        private Line(Route.Key key, Task turn) {
            this.key = key;
            this.turn = turn;
        }
    }

    /** How many keys have a task that waits for another. */
    int withFollowers() {
        return withFollowers;
    }

    /** How many tasks a newcomer would wait for. */
    int lengthOf(Route route) {
        Line line = route.key() == null ? null : lines.get(route.key());
        return line == null ? 0 : line.followers == null ? 1 : 1 + line.followers.size();
    }

    /** Notes an accepted task, and says whether it has the turn. */
    boolean join(RoutedTask task, Route.Key key) {
        Line line = lines.get(key);
        if (line == null) {
            line = new Line(key, task);
            lines.put(key, line);
            most = Math.max(most, lines.size());
        }
        task.line = line;
        return line.turn == task;
    }

    void follow(Turns.Entry entry) {
        Line line = lineOf(entry);
        if (line.followers == null) {
            line.followers = new Chain<>();
            withFollowers++;
        }
        entry.inLine = line.followers.add(entry);
    }

    void unfollow(Turns.Entry entry) {
        Line line = lineOf(entry);
        Chain<Turns.Entry> followers = requireNonNull(line.followers);
        followers.remove(entry.inLine);
        entry.inLine = null;
        if (followers.size() == 0) {
            line.followers = null;
            withFollowers--;
        }
    }

    /** A task has left the pool. Returns the entry that has the turn now, if the turn has moved. */
    Turns.@Nullable Entry leave(RoutedTask task) {
        Line line = task.line;
        if (line == null || line.turn != task) {
            return null;
        }
        Turns.Entry next = line.followers == null ? null : line.followers.first();
        if (next != null) {
            unfollow(next);
            line.turn = next.task;
            return next;
        }
        lines.remove(line.key);
        if (most > ROOMY && lines.size() < most / 16) {
            // A hash table never shrinks by itself.
            lines = new HashMap<>(lines);
            most = lines.size();
        }
        return null;
    }

    private static Line lineOf(Turns.Entry entry) {
        return requireNonNull(((RoutedTask) entry.task).line);
    }

    /** The task that has the turn of a key in use. */
    Task turnOf(Route route) {
        return requireNonNull(lines.get(route.key())).turn;
    }
}
