import java.io.IOException;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.RegionSplitter;

/** Carries out a scenario's actions with the calls that an operator's tools make. */
final class Actions {
  private final Cluster cluster;
  private final Admin admin;

  Actions(Cluster cluster) {
    this.cluster = cluster;
    this.admin = cluster.admin;
  }

  /** Throws when HBase refuses. */
  void perform(Plan.Step action) throws Exception {
    switch (action.text("do")) {
      case "split" -> split(action);
      case "merge" -> merge(action);
      case "flush" -> flush(action);
      case "major_compact" -> majorCompact(action);
      case "alter" -> Tables.alter(cluster, action);
      case "rolling_split" -> rollingSplit(action);
      case "split_switch" -> admin.splitSwitch(action.flag("on"), true);
      case "merge_switch" -> admin.mergeSwitch(action.flag("on"), true);
      case "balancer_switch" -> admin.balancerSwitch(action.flag("on"), true);
      case "normalizer_switch" -> admin.normalizerSwitch(action.flag("on"));
      case "add_server" -> cluster.addServer();
      case "stop_server" -> server(action).stop("the scenario stops this server");
      // HBase's own kill() would leave the server's threads running in this JVM. An abort ends
      // them, and still drops the memstores unflushed.
      case "kill_server" -> server(action).abort("the scenario kills this server");
      default -> throw new IllegalArgumentException("unknown action " + action.text("do"));
    }
  }

  private void split(Plan.Step action) throws Exception {
    byte[] key = action.has("key") ? action.key("key") : null;
    if (action.has("region")) admin.splitRegionAsync(regionName(action), key).get();
    else if (key != null) admin.split(action.table(), key);
    else admin.split(action.table());
  }

  private void merge(Plan.Step action) throws Exception {
    RegionInfo low = location(action).getRegion();
    if (low.isLast()) throw new IllegalArgumentException("the last region has no next one");
    RegionInfo high = cluster.locate(action.table(), low.getEndKey()).getRegion();
    admin.mergeRegionsAsync(new byte[][] {low.getRegionName(), high.getRegionName()}, false).get();
  }

  private void flush(Plan.Step action) throws IOException {
    if (action.has("region")) admin.flushRegion(regionName(action));
    else admin.flush(action.table());
  }

  private void majorCompact(Plan.Step action) throws IOException {
    if (action.has("region")) admin.majorCompactRegion(regionName(action));
    else admin.majorCompact(action.table());
  }

  private void rollingSplit(Plan.Step action) throws Exception {
    // The tool reads hbase-site.xml anew, and that was written before ZooKeeper had a port.
    String port = HConstants.ZOOKEEPER_CLIENT_PORT;
    RegionSplitter.main(new String[] {
        "-D", port + "=" + cluster.conf.get(port),
        "-r", "-o", action.has("outstanding") ? action.text("outstanding") : "2",
        action.text("table"), action.text("algorithm")});
  }

  private HRegionServer server(Plan.Step action) throws IOException {
    return cluster.liveServer(action.has("server") ? action.integer("server")
        : Recording.serverNumber(location(action).getServerName()));
  }

  private byte[] regionName(Plan.Step action) throws IOException {
    return location(action).getRegion().getRegionName();
  }

  private HRegionLocation location(Plan.Step action) throws IOException {
    return cluster.locate(action.table(), action.key("region"));
  }
}
