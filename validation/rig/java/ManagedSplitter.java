import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.Size;
import org.apache.hadoop.hbase.regionserver.HRegionServer;

/** An operator's script that splits a table's largest regions, one after another. */
record ManagedSplitter(Cluster cluster, Plan.Step settings) {
  /** A refused split uses up budget too. */
  void splitLargest() throws IOException {
    List<RegionMetrics> regions = new ArrayList<>();
    for (HRegionServer server : cluster.liveServers()) {
      regions.addAll(cluster.admin.getRegionMetrics(server.getServerName(), settings.table()));
    }
    regions.stream().filter(region -> megabytes(region) > settings.number("threshold_mb"))
        .sorted(Comparator.comparing(ManagedSplitter::megabytes).reversed())
        .limit(settings.integer("budget")).forEach(this::split);
  }

  private void split(RegionMetrics region) {
    Operator.attempt("split",
        () -> cluster.admin.splitRegionAsync(region.getRegionName()).get(1, TimeUnit.MINUTES));
  }

  private static double megabytes(RegionMetrics region) {
    return region.getStoreFileSize().get(Size.Unit.MEGABYTE);
  }
}
