<?xml version="1.0"?>
<configuration>
  <property>
    <name>hbase.hregion.max.filesize</name>
    <value>107374182400</value>
  </property>
</configuration>
