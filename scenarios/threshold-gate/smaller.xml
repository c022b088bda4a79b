<?xml version="1.0"?>
<configuration>
  <property>
    <name>hbase.hregion.max.filesize</name>
    <value>4294967296</value>
  </property>
</configuration>
