package dev.governedexecutors.autoconfigure.internal.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a person probably meant by a name that does not exist. */
public final class Suggestions {
    /** What the JDK, Spring and other libraries call our settings, in uniform spelling. */
    private static final Map<String, String> OTHER_NAMES = otherNames(Map.ofEntries(
            Map.entry(
                    "max-size",
                    "maxthreads maxpoolsize maximumpoolsize maximumsize poolsize size threads threadcount max workers"
                            + " concurrency concurrencylimit maxconcurrency parallelism maxthreadpoolsize maxconcurrentcalls"),
            Map.entry(
                    "core-size",
                    "corepoolsize corethreads core minthreads minsize minpoolsize minidle min corethreadpoolsize"),
            Map.entry(
                    "queue-capacity", "queuesize queue capacity queuelength queuelimit maxqueuesize maxqueuecapacity"),
            Map.entry("keep-alive", "keepalivetime keepaliveseconds keepaliveduration idletimeout"),
            Map.entry(
                    "rejection-policy",
                    "policy rejection rejectedexecutionhandler rejectedhandler rejectionhandler rejectedhandlertype"),
            Map.entry(
                    "shutdown-timeout",
                    "awaitterminationperiod awaitterminationseconds awaittermination shutdownawaitterminationperiod"
                            + " shutdownawaittermination waitfortaskstocompleteonshutdown"),
            Map.entry("thread-name-prefix", "prefix threadprefix nameprefix threadname"),
            Map.entry("prestart", "prestartallcorethreads prestartcorethreads"),
            Map.entry("kind", "type executortype"),
            Map.entry("max-wait", "maxwaitduration maxwaittime"),
            Map.entry("deadline", "queuetimeout"),
            Map.entry("run-timeout", "timeoutduration timeout"),
            Map.entry("task-decorators", "decorators taskwrappernames")));

    private Suggestions() {}

    private static Map<String, String> otherNames(Map<String, String> byKey) {
        Map<String, String> keys = new HashMap<>();
        byKey.forEach((key, names) -> List.of(names.split(" ")).forEach(name -> keys.put(name, key)));
        return Map.copyOf(keys);
    }

    /** The fix for a pool's name that is not among those. */
    public static String forPool(String name, Collection<String> pools) {
        return nearest(name, pools)
                .map(guess -> "Did you mean " + guess + "?")
                .orElse("Declare executors.pools." + name + ", or name a pool that is declared.");
    }

    static Optional<String> poolKey(List<String> words) {
        String typed = Keys.uniform(words);
        return Optional.ofNullable(OTHER_NAMES.get(typed.replaceFirst("[0-9]+$", "")))
                .or(() -> nearest(typed, Keys.OF_POOL))
                .or(() -> nearest(typed, OTHER_NAMES.keySet()).map(OTHER_NAMES::get));
    }

    /** The choice that needs the fewest edits, if they are few for its length. */
    static Optional<String> nearest(String typed, Collection<String> choices) {
        String from = Keys.uniform(typed);
        int most = Math.min(3, from.length() / 3);
        return choices.stream()
                .filter(choice -> Math.abs(Keys.uniform(choice).length() - from.length()) <= most)
                .map(choice -> Map.entry(choice, editDistance(from, Keys.uniform(choice))))
                .filter(choice -> choice.getValue() <= most)
                .min(Comparator.comparing(Map.Entry<String, Integer>::getValue).thenComparing(Map.Entry::getKey))
                .map(Map.Entry::getKey);
    }

    /** Edit distance, in which swapping two neighbours is one edit. */
    private static int editDistance(String a, String b) {
        int[][] d = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    d[i][j] = i + j;
                    continue;
                }
                int replace = d[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                d[i][j] = Math.min(replace, Math.min(d[i - 1][j], d[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    d[i][j] = Math.min(d[i][j], d[i - 2][j - 2] + 1);
                }
            }
        }
        return d[a.length()][b.length()];
    }
}
