import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/** Sends each write when it is due, whether or not earlier ones have been acknowledged. */
final class Client {
  static final byte[] QUALIFIER = Bytes.toBytes("q");
  private static final double SEND_EVERY_SECONDS = 0.02;

  final AtomicLong sent = new AtomicLong();
  final AtomicLong acknowledged = new AtomicLong();
  final AtomicLong failed = new AtomicLong();
  private final Admin admin;
  private final AsyncConnection connection;

  Client(Cluster cluster) throws ExecutionException, InterruptedException {
    admin = cluster.admin;
    connection = ConnectionFactory.createAsyncConnection(cluster.conf).get();
  }

  /** Lets the JVM compile the write and flush paths before the clock starts. */
  void warmUp() throws IOException, ExecutionException, InterruptedException {
    TableName name = TableName.valueOf("warm_up");
    byte[] family = Bytes.toBytes("d");
    admin.createTable(TableDescriptorBuilder.newBuilder(name).setMemStoreFlushSize(128 << 20)
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(family)).build());
    for (int batch = 0; batch < 300; batch++) {
      List<Put> puts = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        puts.add(new Put(Bytes.toBytes(batch * 100 + i)).addColumn(family, QUALIFIER, new byte[8]));
      }
      connection.getTable(name).putAll(puts).get();
    }
    admin.flush(name);
    admin.disableTable(name);
    admin.deleteTable(name);
  }

  /** A row of the file is: time, table, family, key in hex, value size. */
  void sendAll(Path writes) throws IOException, InterruptedException {
    Map<String, List<Put>> dueByTable = new HashMap<>();
    double sendAt = SEND_EVERY_SECONDS;
    try (BufferedReader lines = Files.newBufferedReader(writes)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] row = line.split("\t");
        double time = Double.parseDouble(row[0]);
        for (; sendAt <= time; sendAt += SEND_EVERY_SECONDS) {
          Recording.sleepUntil(sendAt);
          send(dueByTable);
        }
        Put put = new Put(Bytes.fromHex(row[3]))
            .addColumn(Bytes.toBytes(row[2]), QUALIFIER, new byte[Integer.parseInt(row[4])]);
        dueByTable.computeIfAbsent(row[1], table -> new ArrayList<>()).add(put);
      }
    }
    send(dueByTable);
  }

  private void send(Map<String, List<Put>> dueByTable) {
    dueByTable.forEach((table, puts) -> {
      sent.addAndGet(puts.size());
      connection.getTable(TableName.valueOf(table)).put(puts).forEach(this::countOutcome);
    });
    dueByTable.clear();
  }

  private void countOutcome(CompletableFuture<Void> reply) {
    reply.whenComplete((ok, error) -> (error == null ? acknowledged : failed).incrementAndGet());
  }
}
