import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;

/** Runs a plan on an HBase cluster inside this JVM. Usage: Rig WORK_DIR OUT_DIR [EXPORTS]. */
public final class Rig {
  /** Lets the last second's sample land before the recording stops. */
  private static final double GRACE_SECONDS = 0.05;

  public static void main(String[] args) {
    // Halting skips HBase's orderly shutdown: the cluster is thrown away.
    try {
      run(Path.of(args[0]), Path.of(args[1]), args.length > 2 ? Path.of(args[2]) : null);
      Runtime.getRuntime().halt(0);
    } catch (Throwable error) {
      error.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private static void run(Path work, Path out, Path exports) throws Exception {
    Plan plan = new Plan(work.resolve("plan.tsv"));
    Plan.Step run = plan.steps("run").get(0);
    Cluster cluster = new Cluster(work, run.integer("servers"));
    Client client = new Client(cluster);
    Census census = new Census(cluster, client);
    BulkLoader loader = new BulkLoader(cluster, work);

    client.warmUp();
    for (Plan.Step table : plan.steps("table")) Tables.create(cluster, table);
    for (Plan.Step load : plan.steps("bulk_load")) loader.prepare(load);
    List<String> initialRegions = census.regions();

    Recording.start();
    cluster.admin.balancerSwitch(run.flag("balancer"), true);
    cluster.admin.normalizerSwitch(run.flag("normalizer"));
    census.startTimeline();
    new Operator(cluster, loader).schedule(plan);
    Future<Void> exported =
        exports == null ? null : new Exporter(cluster, work, exports).start(run.number("duration"));
    client.sendAll(work.resolve("writes.tsv"));
    Recording.sleepUntil(run.number("duration") + GRACE_SECONDS);
    Recording.stop();

    save(out.resolve("initial-regions.tsv"), Census.REGIONS_HEADER, initialRegions);
    save(out.resolve("final-regions.tsv"), Census.REGIONS_HEADER, census.regions());
    save(out.resolve("events.tsv"), Recording.EVENTS_HEADER, Recording.events());
    save(out.resolve("timeline.tsv"), Census.TIMELINE_HEADER, census.timeline());
    if (exported != null) exported.get();
  }

  private static void save(Path file, String header, Collection<String> rows) throws IOException {
    StringBuilder text = new StringBuilder(header).append('\n');
    for (String row : rows) text.append(row).append('\n');
    Files.writeString(file, text);
  }
}
