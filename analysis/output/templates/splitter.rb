# Splits the table's largest regions, one after another. Run it every {{period}}, and alert if it
# stops, as nothing else splits this table: hbase shell -n splitter.rb
connection = org.apache.hadoop.hbase.client.ConnectionFactory.createConnection
admin = connection.getAdmin
table = org.apache.hadoop.hbase.TableName.valueOf({{table}})
megabyte = org.apache.hadoop.hbase.Size::Unit::MEGABYTE
regions = admin.getRegionServers.flat_map { |server| admin.getRegionMetrics(server, table).to_a }
primaries = admin.getRegions(table).select { |region| region.getReplicaId.zero? }
names = primaries.map { |region| region.getRegionName.to_a }
regions.select! { |region| names.include?(region.getRegionName.to_a) }
large = regions.select { |region| region.getStoreFileSize.get(megabyte) > {{megabytes}} }
large.sort_by { |region| -region.getStoreFileSize.get(megabyte) }.first({{budget}}).each do |region|
  begin
    admin.splitRegionAsync(region.getRegionName, nil).get
    puts "split #{region.getNameAsString}"
  rescue java.io.IOException, java.util.concurrent.ExecutionException => refusal
    puts "#{region.getNameAsString} must wait: #{refusal.message.lines.first}"
  end
end
exit
