import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The run's clock, and what happened to user tables while it ran. The state is static because
 * HBase constructs the coprocessors that report here.
 */
final class Recording {
  static final String EVENTS_HEADER =
      "time\tevent\tserver\ttable\tstart_key\tend_key\tbytes\tfiles\tseconds\tdetail";

  private static final Queue<String> events = new ConcurrentLinkedQueue<>();
  private static final List<ServerName> servers = new CopyOnWriteArrayList<>();
  private static final Map<ServerName, Long> writes = new ConcurrentHashMap<>();
  private static volatile long startNanos;
  private static volatile boolean running;

  static void start() {
    startNanos = System.nanoTime();
    running = true;
  }

  static void stop() {
    running = false;
  }

  /** Returns the seconds since the start. */
  static double now() {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  static void sleepUntil(double time) throws InterruptedException {
    Thread.sleep((long) Math.max(0, (time - now()) * 1000));
  }

  /** Servers are numbered from 0 as they join. A dead server keeps its number. */
  static synchronized int serverNumber(ServerName server) {
    if (!servers.contains(server)) servers.add(server);
    return servers.indexOf(server);
  }

  /** Returns the columns table, start_key and end_key. */
  static String range(RegionInfo region) {
    return region.getTable() + "\t" + Bytes.toStringBinary(region.getStartKey()) + "\t"
        + Bytes.toStringBinary(region.getEndKey());
  }

  static void noteOnServer(String event, ServerName server, RegionInfo region, long bytes,
      int files, double seconds, String detail) {
    if (!covers(region)) return;
    add(event, serverNumber(server) + "\t" + range(region), bytes, files, seconds, detail);
  }

  static void noteOnMaster(String event, RegionInfo region, String detail) {
    if (covers(region)) add(event, "\t" + range(region), 0, 0, 0, detail);
  }

  static void noteRequest(String name, double seconds, String outcome) {
    if (running) add("operator_" + name, "\t\t\t", 0, 0, seconds, outcome);
  }

  static void countWrites(ServerName server, RegionInfo region, long count) {
    if (covers(region)) writes.merge(server, count, Long::sum);
  }

  static Collection<String> events() {
    return events;
  }

  /** Returns the running totals, joined by commas in the order of the servers' numbers. */
  static String writesByServer() {
    return servers.stream().map(server -> writes.getOrDefault(server, 0L).toString())
        .collect(Collectors.joining(","));
  }

  private static boolean covers(RegionInfo region) {
    return running && !region.getTable().isSystemTable();
  }

  private static void add(String event, String place, long bytes, int files, double seconds,
      String detail) {
    events.add(String.format(Locale.ROOT, "%.3f\t%s\t%s\t%d\t%d\t%.3f\t%s", now(), event, place,
        bytes, files, seconds, detail));
  }
}
