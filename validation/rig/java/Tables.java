import java.io.IOException;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.RegionSplitter;

/** Creates and alters tables. Both calls return when every region is open. */
final class Tables {
  static void create(Cluster cluster, Plan.Step step) throws IOException {
    TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(step.table());
    for (String family : step.all("family")) {
      String[] nameVersionsTtl = family.split(",");
      table.setColumnFamily(
          ColumnFamilyDescriptorBuilder.newBuilder(Bytes.toBytes(nameVersionsTtl[0]))
              .setMaxVersions(Integer.parseInt(nameVersionsTtl[1]))
              .setTimeToLive(Integer.parseInt(nameVersionsTtl[2])).build());
    }
    setAttributes(table, step);
    byte[][] splits = splitKeys(cluster, step);
    if (splits.length == 0) cluster.admin.createTable(table.build());
    else cluster.admin.createTable(table.build(), splits);
  }

  static void alter(Cluster cluster, Plan.Step step) throws IOException {
    TableDescriptorBuilder table =
        TableDescriptorBuilder.newBuilder(cluster.admin.getDescriptor(step.table()));
    setAttributes(table, step);
    cluster.admin.modifyTable(table.build());
  }

  private static byte[][] splitKeys(Cluster cluster, Plan.Step step) throws IOException {
    if (!step.has("algorithm")) {
      return step.all("split").stream().map(Bytes::toBytesBinary).toArray(byte[][]::new);
    }
    return RegionSplitter.newSplitAlgoInstance(cluster.conf, step.text("algorithm"))
        .split(step.integer("regions"));
  }

  private static void setAttributes(TableDescriptorBuilder table, Plan.Step step) {
    for (String attribute : step.all("attribute")) {
      String[] nameAndValue = attribute.split("=", 2);
      table.setValue(nameAndValue[0], nameAndValue[1]);
    }
  }
}
