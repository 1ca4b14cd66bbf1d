package dev.elected.e2e.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.apache.kudu.ColumnSchema.ColumnSchemaBuilder;
import org.apache.kudu.Schema;
import org.apache.kudu.Type;
import org.apache.kudu.client.CreateTableOptions;
import org.apache.kudu.client.Insert;
import org.apache.kudu.client.KuduClient;
import org.apache.kudu.client.KuduException;
import org.apache.kudu.client.KuduSession;
import org.apache.kudu.client.ReplicaSelection;
import org.apache.kudu.client.RowResult;
import org.apache.kudu.client.SessionConfiguration.FlushMode;

/**
 * A table of numbers, through Kudu's own client. Each call makes a new client from the connection
 * Secret, so nothing is answered from what an earlier one learnt of the masters.
 */
public record KuduTable(Cluster masters, String name) {
  private static final String KEY = "number";

  /** With three replicas, so the leader must know of three tablet servers. */
  public void create() throws KuduException {
    var schema = new Schema(List.of(new ColumnSchemaBuilder(KEY, Type.INT32).key(true).build()));
    var options = new CreateTableOptions().addHashPartitions(List.of(KEY), 2).setNumReplicas(3);
    try (KuduClient client = connect()) {
      client.createTable(name, schema, options);
    }
  }

  public void insert(List<Integer> numbers) throws KuduException {
    try (KuduClient client = connect()) {
      var table = client.openTable(name);
      KuduSession session = client.newSession();
      session.setFlushMode(FlushMode.AUTO_FLUSH_BACKGROUND);
      for (int number : numbers) {
        Insert insert = table.newInsert();
        insert.getRow().addInt(KEY, number);
        session.apply(insert);
      }
      session.close();
      assertThat(session.getPendingErrors().getRowErrors()).isEmpty();
    }
  }

  public List<Integer> rows() throws KuduException {
    try (KuduClient client = connect()) {
      List<Integer> numbers = new ArrayList<>();
      for (RowResult row :
          client
              .newScannerBuilder(client.openTable(name))
              .replicaSelection(ReplicaSelection.LEADER_ONLY)
              .build()) {
        numbers.add(row.getInt(KEY));
      }
      return numbers;
    }
  }

  /** How many tablet servers have reported to the leader. */
  public int tabletServers() throws KuduException {
    try (KuduClient client = connect()) {
      return client.listTabletServers().getTabletServersCount();
    }
  }

  private KuduClient connect() {
    // The tests have no search path, as a pod would.
    String endpoints = masters.secret("connection", "endpoints");
    return new KuduClient.KuduClientBuilder(endpoints)
        .workerCount(1)
        .defaultAdminOperationTimeoutMs(Settings.PATIENCE.toMillis())
        .defaultOperationTimeoutMs(Settings.PATIENCE.toMillis())
        .build();
  }
}
