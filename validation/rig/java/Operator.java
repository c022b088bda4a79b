import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Starts each of the plan's requests on time, and records how it ended. */
final class Operator {
  interface Request {
    void run() throws Exception;
  }

  private final Cluster cluster;
  private final BulkLoader loader;

  Operator(Cluster cluster, BulkLoader loader) {
    this.cluster = cluster;
    this.loader = loader;
  }

  void schedule(Plan plan) {
    Actions actions = new Actions(cluster);
    for (Plan.Step load : plan.steps("bulk_load")) {
      once(load.number("at"), "bulk_load", () -> loader.load(load));
    }
    for (Plan.Step action : plan.steps("action")) {
      once(action.number("at"), action.text("do"), () -> actions.perform(action));
    }
    for (Plan.Step managed : plan.steps("managed")) {
      ManagedSplitter splitter = new ManagedSplitter(cluster, managed);
      repeat(managed.number("every"), "managed_run", splitter::splitLargest);
    }
  }

  /** A refusal is a result, so it is recorded and the run goes on. */
  static void attempt(String name, Request request) {
    double start = Recording.now();
    String outcome = "ok";
    try {
      request.run();
    } catch (Exception error) {
      outcome = "failed: " + error.toString().lines().findFirst().orElse("");
    }
    Recording.noteRequest(name, Recording.now() - start, outcome);
  }

  private static void once(double at, String name, Request request) {
    ownThread().schedule(() -> attempt(name, request), millis(at), TimeUnit.MILLISECONDS);
  }

  private static void repeat(double every, String name, Request request) {
    ownThread().scheduleAtFixedRate(() -> attempt(name, request), millis(every), millis(every),
        TimeUnit.MILLISECONDS);
  }

  /** A request can block for minutes, and must not delay the others. */
  private static ScheduledExecutorService ownThread() {
    return Executors.newScheduledThreadPool(1);
  }

  private static long millis(double seconds) {
    return (long) (seconds * 1000);
  }
}
