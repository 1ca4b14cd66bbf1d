package dev.elected.engine.etcd.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elected.engine.data.DamagedDataException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks keys up in a bbolt file that nothing is writing, a page at a time. */
final class Bolt implements AutoCloseable {
  private static final int MAGIC = 0xED0CDAED;
  private static final int HEADER = 16;
  private static final int ELEMENT = 16;
  private static final int LEAF = 2;
  private static final int LONGEST_READ = 1 << 16;
  private static final int DEEPEST = 32;

  private final Path path;
  private final FileChannel file;
  private long pageSize;
  private long root;

  /** A key, and the offset of its value in the file. */
  private record Element(ByteBuffer key, long value, int valueSize) {}

  private Bolt(Path path) throws IOException {
    this.path = path;
    file = FileChannel.open(path);
  }

  static Bolt open(Path path) throws IOException {
    var bolt = new Bolt(path);
    try {
      bolt.findRoot();
      return bolt;
    } catch (IOException e) {
      bolt.close();
      throw e;
    }
  }

  /** Of the two meta pages, the sound one with the later transaction counts. */
  private void findRoot() throws IOException {
    ByteBuffer first = read(HEADER, 64);
    if (first.getInt(0) != MAGIC) {
      throw new DamagedDataException(path.getFileName() + " is no etcd database");
    }
    pageSize = first.getInt(8);
    ByteBuffer meta =
        Stream.of(first, read(pageSize + HEADER, 64))
            .filter(Bolt::isSound)
            .max(Comparator.comparingLong(page -> page.getLong(48)))
            .orElseThrow(this::corrupt);
    if (meta.getLong(40) * pageSize > file.size()) {
      throw corrupt();
    }
    root = meta.getLong(16) * pageSize;
  }

  /** Its checksum is FNV-1a. */
  private static boolean isSound(ByteBuffer meta) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < 56; i++) {
      hash = (hash ^ (meta.get(i) & 0xff)) * 0x100000001b3L;
    }
    return hash == meta.getLong(56);
  }

  /** In big-endian order, as etcd writes numbers. */
  Optional<ByteBuffer> get(String bucket, String key) throws IOException {
    Element found = descend(bucket(bucket), key);
    return found == null
        ? Optional.empty()
        : Optional.of(read(found.value(), found.valueSize()).order(ByteOrder.BIG_ENDIAN));
  }

  Optional<ByteBuffer> lastKey(String bucket) throws IOException {
    return Optional.ofNullable(descend(bucket(bucket), null))
        .map(last -> last.key().order(ByteOrder.BIG_ENDIAN));
  }

  /** The offset of the bucket's top page. That of a small bucket lies within its value. */
  private long bucket(String name) throws IOException {
    Element bucket = descend(root, name);
    if (bucket == null) {
      throw new DamagedDataException(path.getFileName() + " is no etcd database");
    }
    long page = read(bucket.value(), 8).getLong();
    return page == 0 ? bucket.value() + 16 : page * pageSize;
  }

  /** Finds the key; or the last of all, if it is null. */
  private @Nullable Element descend(long top, @Nullable String key) throws IOException {
    byte[] wanted = key == null ? null : key.getBytes(UTF_8);
    long page = top;
    for (int depth = 0; depth < DEEPEST; depth++) {
      ByteBuffer header = read(page, HEADER);
      boolean leaf = (header.getShort(8) & LEAF) != 0;
      Element below = null;
      for (int i = Short.toUnsignedInt(header.getShort(10)) - 1; i >= 0 && below == null; i--) {
        Element element = element(page + HEADER + (long) i * ELEMENT, leaf);
        if (wanted == null || Arrays.compareUnsigned(element.key().array(), wanted) <= 0) {
          below = element;
        }
      }
      if (below == null || leaf) {
        return below != null && (wanted == null || Arrays.equals(below.key().array(), wanted))
            ? below
            : null;
      }
      page = below.value();
    }
    throw corrupt();
  }

  /** The value of a branch's element is the page below it. */
  private Element element(long offset, boolean leaf) throws IOException {
    ByteBuffer fields = read(offset, ELEMENT);
    long key = offset + fields.getInt(leaf ? 4 : 0);
    int keySize = fields.getInt(leaf ? 8 : 4);
    return leaf
        ? new Element(read(key, keySize), key + keySize, fields.getInt(12))
        : new Element(read(key, keySize), fields.getLong(8) * pageSize, 0);
  }

  private ByteBuffer read(long offset, int length) throws IOException {
    if (offset < 0 || length < 0 || length > LONGEST_READ) {
      throw corrupt();
    }
    ByteBuffer bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, offset + bytes.position()) < 0) {
        throw corrupt();
      }
    }
    return bytes.flip();
  }

  private DamagedDataException corrupt() {
    return new DamagedDataException(path.getFileName() + " is corrupt or cut short");
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
