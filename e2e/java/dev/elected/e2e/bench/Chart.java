package dev.elected.e2e.bench;

import java.util.List;

/** A bar for each ratio, scaled so that all targets lie on one line. */
final class Chart {
  private static final int LEFT = 480;
  private static final int TARGET = 180;
  private static final int LONGEST = 280;
  private static final int LINE = 22;

  private Chart() {}

  static String of(List<Figures.Row> rows) {
    int height = (rows.size() + 2) * LINE;
    var svg = new StringBuilder();
    svg.append(
        "<svg xmlns='http://www.w3.org/2000/svg' width='860' height='%d' font-family='sans-serif' font-size='12'>%n"
            .formatted(height));
    svg.append("<rect width='100%' height='100%' fill='white'/>\n");
    svg.append(
        "<text x='%d' y='15'>Ratio to the baseline / its target, which is the red mark</text>%n"
            .formatted(LEFT));
    int y = LINE;
    for (Figures.Row row : rows) {
      int length = (int) Math.min(LONGEST, row.share() * TARGET);
      svg.append(
          "<text x='%d' y='%d' text-anchor='end'>%s</text>"
              .formatted(LEFT - 8, y + 13, row.work()));
      svg.append(
          "<rect x='%d' y='%d' width='%d' height='16' fill='#4878a8'/>".formatted(LEFT, y, length));
      svg.append(
          "<rect x='%d' y='%d' width='2' height='20' fill='#c03030'/>"
              .formatted(LEFT + TARGET, y - 2));
      svg.append(
          "<text x='%d' y='%d'>%s / %s</text>%n"
              .formatted(LEFT + Math.max(length, TARGET) + 8, y + 13, row.ratio(), row.target()));
      y += LINE;
    }
    return svg.append("</svg>\n").toString();
  }
}
