import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HRegionLocation;
import org.apache.hadoop.hbase.LocalHBaseCluster;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.regionserver.HRegionServer;
import org.apache.hadoop.hbase.util.JVMClusterUtil.RegionServerThread;
import org.apache.hadoop.hbase.zookeeper.MiniZooKeeperCluster;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** ZooKeeper, a Master and RegionServers in this JVM. It starts with the balancer off. */
final class Cluster {
  final Configuration conf = HBaseConfiguration.create();
  final Connection connection;
  final Admin admin;
  private final LocalHBaseCluster processes;

  Cluster(Path work, int servers) throws IOException, InterruptedException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    conf.addResource(new org.apache.hadoop.fs.Path(work.toString(), "hbase-site.xml"));
    int port = new MiniZooKeeperCluster(conf).startup(work.resolve("zookeeper").toFile());
    conf.setInt(HConstants.ZOOKEEPER_CLIENT_PORT, port);
    conf.setInt("hbase.master.wait.on.regionservers.mintostart", servers);
    processes = new LocalHBaseCluster(conf, 1, servers);
    processes.startup();
    connection = ConnectionFactory.createConnection(conf);
    admin = connection.getAdmin();
    admin.balancerSwitch(false, true);
    for (HRegionServer server : liveServers()) Recording.serverNumber(server.getServerName());
  }

  /** Leaves out a server from the moment it is stopped or killed. */
  List<HRegionServer> liveServers() {
    return processes.getRegionServers().stream().map(RegionServerThread::getRegionServer)
        .filter(server -> server.isOnline() && !server.isStopped()).toList();
  }

  HRegionServer liveServer(int number) {
    return liveServers().stream()
        .filter(server -> Recording.serverNumber(server.getServerName()) == number).findFirst()
        .orElseThrow(() -> new IllegalArgumentException("no live server " + number));
  }

  /** Returns once the Master knows the new server. */
  void addServer() throws IOException {
    RegionServerThread thread = processes.addRegionServer();
    thread.start();
    thread.waitForServerOnline();
    Recording.serverNumber(thread.getRegionServer().getServerName());
  }

  /** Asks hbase:meta, as the client's cache may be stale. */
  HRegionLocation locate(TableName table, byte[] key) throws IOException {
    try (RegionLocator locator = connection.getRegionLocator(table)) {
      return locator.getRegionLocation(key, true);
    }
  }
}
