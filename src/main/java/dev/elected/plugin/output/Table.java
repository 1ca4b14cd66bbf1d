package dev.elected.plugin.output;

import dev.elected.plugin.output.Terminal.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Columns as kubectl lays them out. */
public final class Table {
  private record Row(Tone tone, List<String> cells) {}

  private final List<Row> rows = new ArrayList<>();

  public Table add(Tone tone, String... cells) {
    rows.add(new Row(tone, Stream.of(cells).map(Terminal::plain).toList()));
    return this;
  }

  @Override
  public String toString() {
    return rows.stream().map(this::line).collect(Collectors.joining("\n"));
  }

  private String line(Row row) {
    var line = new StringBuilder();
    for (int column = 0; column < row.cells().size(); column++) {
      String cell = row.cells().get(column);
      line.append(cell).append(" ".repeat(width(column) - cell.length() + 3));
    }
    return row.tone().paint(line.toString().stripTrailing());
  }

  private int width(int column) {
    return rows.stream().mapToInt(row -> row.cells().get(column).length()).max().orElse(0);
  }
}
