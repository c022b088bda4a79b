<?xml version="1.0"?>
<configuration>
  <property>
    <name>hbase.hregion.max.filesize</name>
    <value>10737418240</value>
  </property>
</configuration>
