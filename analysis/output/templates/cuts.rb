
# Cuts the table at the keys of splits.txt, a few in each round. A region's middle cut comes first,
# and one that still has references waits for a later round. It is safe to start again.
bytes = org.apache.hadoop.hbase.util.Bytes
connection = org.apache.hadoop.hbase.client.ConnectionFactory.createConnection
admin = connection.getAdmin
table = org.apache.hadoop.hbase.TableName.valueOf({{table}})
cuts = File.readlines('splits.txt').map { |line| bytes.toBytesBinary(line.chomp) }
loop do
  uncut = admin.getRegions(table).select { |region| region.getReplicaId.zero? }.map do |region|
    [region, cuts.select { |key| region.containsRow(key) && !bytes.equals(key, region.getStartKey) }]
  end
  uncut.reject! { |_, keys| keys.empty? }
  break if uncut.empty?

  made = 0
  uncut.sort_by { |_, keys| -keys.size }.each do |region, keys|
    break if made == {{budget}}

    begin
      admin.splitRegionAsync(region.getRegionName, keys[keys.size / 2]).get
      made += 1
    rescue java.io.IOException, java.util.concurrent.ExecutionException => refusal
      puts "#{region.getEncodedName} must wait: #{refusal.message.lines.first}"
    end
  end
  puts "#{uncut.map { |_, keys| keys.size }.reduce(:+) - made} cuts left"
  sleep {{seconds}}
end
