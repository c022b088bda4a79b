<?xml version="1.0"?>
<!-- The plan's policy and maximum for hbase-site.xml, in place of the table's attributes in apply.rb.
     Here they reach every table without attributes of its own, which was not simulated; test that
     with the site option of splitsim check. -->
<configuration>
{{properties}}</configuration>
