import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.TreeSet;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.RegionLocator;
import org.apache.hadoop.hbase.io.hfile.CacheConfig;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.regionserver.BloomType;
import org.apache.hadoop.hbase.regionserver.HStoreFile;
import org.apache.hadoop.hbase.regionserver.StoreFileWriter;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/** Writes HFiles as HFileOutputFormat2 would, and later hands them to HBase's own loader. */
final class BulkLoader {
  private final Cluster cluster;
  private final java.nio.file.Path work;

  BulkLoader(Cluster cluster, java.nio.file.Path work) {
    this.cluster = cluster;
    this.work = work;
  }

  /** Starts a new file at each region boundary of this moment, and at the maximum file size. */
  void prepare(Plan.Step load) throws IOException {
    TreeSet<byte[]> regionStarts = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    try (RegionLocator locator = cluster.connection.getRegionLocator(load.table())) {
      regionStarts.addAll(List.of(locator.getStartKeys()));
    }
    long limit = cluster.conf.getLong(HConstants.HREGION_MAX_FILESIZE, 0);
    byte[] family = Bytes.toBytes(load.text("family"));
    StoreFileWriter writer = null;
    byte[] regionStart = null;
    long written = 0;
    for (String line : Files.readAllLines(work.resolve(load.text("name") + ".tsv"))) {
      String[] keyAndSize = line.split("\t");
      byte[] key = Bytes.fromHex(keyAndSize[0]);
      KeyValue cell = new KeyValue(key, family, Client.QUALIFIER, System.currentTimeMillis(),
          new byte[Integer.parseInt(keyAndSize[1])]);
      if (regionStarts.floor(key) != regionStart || written + cell.getLength() >= limit) {
        if (writer != null) writer.close();
        writer = newFile(new Path(folder(load), load.text("family")));
        regionStart = regionStarts.floor(key);
        written = 0;
      }
      writer.append(cell);
      written += cell.getLength();
    }
    if (writer != null) writer.close();
  }

  void load(Plan.Step load) throws IOException {
    BulkLoadHFiles.create(cluster.conf).bulkLoad(load.table(), folder(load));
  }

  private Path folder(Plan.Step load) {
    return new Path("file://" + work.resolve(load.text("name")));
  }

  private StoreFileWriter newFile(Path folder) throws IOException {
    StoreFileWriter writer = new StoreFileWriter.Builder(cluster.conf, CacheConfig.DISABLED,
        folder.getFileSystem(cluster.conf)).withOutputDir(folder).withBloomType(BloomType.ROW)
        .withFileContext(new HFileContextBuilder().build()).build();
    writer.appendFileInfo(HStoreFile.BULKLOAD_TIME_KEY, Bytes.toBytes(System.currentTimeMillis()));
    return writer;
  }
}
