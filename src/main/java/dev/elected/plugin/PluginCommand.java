package dev.elected.plugin;

import dev.elected.plugin.kubectl.Resource;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command about one cluster or group. */
abstract class PluginCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "NAME", description = "NAME, ec/NAME or eg/NAME.")
  String name = "";

  @Mixin KubectlFlags flags = new KubectlFlags();

  Resource find() {
    return Resource.find(flags.kubectl(), name);
  }
}
