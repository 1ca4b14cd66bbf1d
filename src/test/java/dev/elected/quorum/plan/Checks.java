package dev.elected.quorum.plan;

import dev.elected.quorum.Capabilities;
import dev.elected.quorum.Observation;
import dev.elected.quorum.Quorum;
import dev.elected.quorum.Safety;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The planner with all of its safety checks, or with one that always passes. */
public final class Checks {
  public static final Checks ALL = new Checks(Safety.ALL);

  private final Safety safety;

  private Checks(Safety safety) {
    this.safety = safety;
  }

  public static List<String> names() {
    return Stream.of(Safety.class.getDeclaredMethods())
        .filter(method -> !Modifier.isStatic(method.getModifiers()) && method.isDefault())
        .map(Method::getName)
        .sorted()
        .toList();
  }

  public static Checks without(String check) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getName().equals(check) || (boolean) method.invoke(Safety.ALL, arguments);
    return new Checks(
        (Safety)
            Proxy.newProxyInstance(
                Safety.class.getClassLoader(), new Class<?>[] {Safety.class}, handler));
  }

  public Planner planner(Capabilities capabilities) {
    return new Planner(capabilities, safety);
  }

  public Optional<Quorum> quorum(Observation seen) {
    return Quorum.in(seen, safety);
  }
}
