package dev.elected.engine.kudu;

import dev.elected.engine.ServerConfig;
import dev.elected.engine.Settings;
import dev.elected.engine.settings.SettingCatalog;
import dev.elected.engine.settings.SettingType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The flags that are the same for every master. Each becomes one argument: in a flag file, Kudu
 * would ignore a misspelt name.
 */
final class MasterFlags {
  private static final long MIB = 1 << 20;
  private static final String SUPER_USERS = "superuser_acl";

  private MasterFlags() {}

  static List<String> of(ServerConfig serverConfig) {
    Map<String, Object> flags = defaults(serverConfig);
    Settings.typed(SettingCatalog.of("kudu"), serverConfig.settings(), Settings.NO_TICK)
        .forEach((key, value) -> flags.put(key, SettingType.text(value)));
    // The operator must stay among them, and "*" is valid only by itself.
    Object given = flags.getOrDefault(SUPER_USERS, "");
    if (!given.equals("*")) {
      flags.put(SUPER_USERS, given.equals("") ? Kudu.USER : Kudu.USER + "," + given);
    }
    flags.put("unlock_experimental_flags", true); // for wall_clock_jump_detection
    flags.put("rpc_bind_addresses", "0.0.0.0:" + Kudu.RPC);
    flags.put("webserver_port", Kudu.WEB);
    flags.put("logtostderr", true);
    return flags.entrySet().stream()
        .map(flag -> "--" + flag.getKey() + "=" + flag.getValue())
        .toList();
  }

  private static Map<String, Object> defaults(ServerConfig serverConfig) {
    Map<String, Object> flags = new TreeMap<>();
    // Left to itself, Kudu asks the metadata servers of several clouds which one it runs in.
    flags.put("wall_clock_jump_detection", "disabled");
    flags.put("time_source", "system");
    // Kudu would acknowledge a write, and cast a vote, before either is on the disk.
    flags.put("log_force_fsync_all", true);
    // A start rewrites the log, and does not sync the rename that retires the old one. If a power
    // cut undid that, the new log would be deleted. Unlike fdatasync, fsync commits the journal.
    flags.put("env_use_fsync", true);
    flags.put("master_auto_join_retry_interval_secs", 1);
    // A master that has long been alone would wait up to 20 s before it tries again to be elected.
    flags.put("leader_failure_exp_backoff_max_delta_ms", 3000);
    flags.put("webserver_doc_root", "/opt/kudu/www");
    // Kudu would size itself by the node's memory.
    serverConfig
        .memoryLimit()
        .ifPresent(
            limit -> {
              flags.put("memory_limit_hard_bytes", limit / 4 * 3);
              flags.put("block_cache_capacity_mb", Math.min(512, limit / 8 / MIB));
            });
    return flags;
  }
}
