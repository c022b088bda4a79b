import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;

/** Notes what one region does between an open and its close. It changes no decision. */
public final class RegionRecorder implements RegionCoprocessor, RegionObserver {
  private static final String FLUSH = "flush";

  /** Keyed by FLUSH, a compaction's request or the path of a file of recovered edits. */
  private final Map<Object, Double> startTimes = new ConcurrentHashMap<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile long heapAtFlush;

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    noteSize("open", context.getEnvironment());
  }

  @Override
  public void preClose(ObserverContext<RegionCoprocessorEnvironment> context, boolean abort) {
    // HBase calls this twice for one close.
    if (!closing.getAndSet(true)) noteSize("close", context.getEnvironment());
  }

  @Override
  public void preFlush(ObserverContext<RegionCoprocessorEnvironment> context,
      FlushLifeCycleTracker tracker) {
    startTimes.put(FLUSH, Recording.now());
    heapAtFlush = context.getEnvironment().getRegion().getMemStoreHeapSize();
  }

  @Override
  public void postFlush(ObserverContext<RegionCoprocessorEnvironment> context, Store store,
      StoreFile file, FlushLifeCycleTracker tracker) {
    // A flush for a close or a replay has no preFlush call, so no heap or duration.
    String heap = startTimes.containsKey(FLUSH) ? " heap=" + heapAtFlush : "";
    long cells = file == null ? 0 : ((HStoreFile) file).getReader().getEntries();
    note("flush", context.getEnvironment(), length(file), 1, finish(FLUSH),
        family(store) + " cells=" + cells + heap);
  }

  @Override
  public InternalScanner preCompact(ObserverContext<RegionCoprocessorEnvironment> context,
      Store store, InternalScanner scanner, ScanType type, CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    startTimes.put(request, Recording.now());
    note("compaction_start", context.getEnvironment(), request.getSize(), request.getFiles().size(),
        0, family(store) + " all_files=" + request.isAllFiles());
    return scanner;
  }

  @Override
  public void postCompact(ObserverContext<RegionCoprocessorEnvironment> context, Store store,
      StoreFile file, CompactionLifeCycleTracker tracker, CompactionRequest request) {
    note("compaction", context.getEnvironment(), length(file), request.getFiles().size(),
        finish(request), family(store) + " input=" + request.getSize());
  }

  @Override
  public void preReplayWALs(ObserverContext<? extends RegionCoprocessorEnvironment> context,
      RegionInfo region, Path edits) {
    startTimes.put(edits, Recording.now());
  }

  @Override
  public void postReplayWALs(ObserverContext<? extends RegionCoprocessorEnvironment> context,
      RegionInfo region, Path edits) throws IOException {
    RegionCoprocessorEnvironment environment = context.getEnvironment();
    long bytes = edits.getFileSystem(environment.getConfiguration()).getFileStatus(edits).getLen();
    note("replay", environment, bytes, 1, finish(edits), region.getEncodedName());
  }

  @Override
  public void postBatchMutate(ObserverContext<RegionCoprocessorEnvironment> context,
      MiniBatchOperationInProgress<Mutation> batch) {
    RegionCoprocessorEnvironment environment = context.getEnvironment();
    Recording.countWrites(environment.getServerName(), environment.getRegionInfo(), batch.size());
  }

  /** Returns how long the work took, or 0 if its start went unseen. */
  private double finish(Object work) {
    Double start = startTimes.remove(work);
    return start == null ? 0 : Recording.now() - start;
  }

  private static void noteSize(String event, RegionCoprocessorEnvironment environment) {
    note(event, environment, Census.bytes(environment.getRegion()),
        Census.files(environment.getRegion()), 0, environment.getRegionInfo().getEncodedName());
  }

  private static void note(String event, RegionCoprocessorEnvironment environment, long bytes,
      int files, double seconds, String detail) {
    Recording.noteOnServer(event, environment.getServerName(), environment.getRegionInfo(), bytes,
        files, seconds, detail);
  }

  private static String family(Store store) {
    return "family=" + store.getColumnFamilyName();
  }

  private static long length(StoreFile file) {
    return file == null ? 0 : ((HStoreFile) file).getReader().length();
  }
}
