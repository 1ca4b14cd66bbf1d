/**
 * Runs inside each ZooKeeper server of a cluster that has {@code spec.auth}.
 *
 * <p>ZooKeeper by itself takes any digest password, reads its SASL users only at start, and lets
 * everyone at a znode whose ACL is open, as that of most clients is. So this checks logins against
 * records in the data, and keeps each user to its path. It is built for Java 11, and uses nothing
 * but the server's own jars.
 */
package dev.elected.zookeeper;
