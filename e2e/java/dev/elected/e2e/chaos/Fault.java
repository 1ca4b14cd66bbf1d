package dev.elected.e2e.chaos;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Everything that chaos does to the clusters. */
enum Fault {
  RESIZE(Kind.CHANGE),
  RESTART_ANNOTATION(Kind.CHANGE),
  SWITCHOVER(Kind.CHANGE),
  MOVE_STORAGE(Kind.CHANGE),
  MOVE_MEMBER(Kind.CHANGE),
  KILL_OPERATOR(Kind.OPERATOR),
  FREEZE_OPERATOR(Kind.OPERATOR),
  DELETE_POD(Kind.MEMBER),
  DELETE_MANY_PODS(Kind.MEMBER),
  KILL_CONTAINER(Kind.MEMBER),
  POWER_LOSS(Kind.MEMBER),
  PARTITION(Kind.MEMBER),
  DELETE_CLAIM(Kind.DISK),
  BLANK_DISK(Kind.DISK);

  enum Kind {
    CHANGE,
    OPERATOR,
    MEMBER,
    DISK
  }

  final Kind kind;

  Fault(Kind kind) {
    this.kind = kind;
  }

  static List<Fault> of(Kind... kinds) {
    return Stream.of(values()).filter(fault -> List.of(kinds).contains(fault.kind)).toList();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
