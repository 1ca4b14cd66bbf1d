package dev.elected.engine.zookeeper.data;

import dev.elected.engine.data.DamagedDataException;
import dev.elected.support.LocalFiles;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.Adler32;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes transaction log files. Transactions stay bytes, so none is changed on its way.
 */
final class TxnLog {
  private static final int MAGIC = 0x5a4b4c47; // ZKLG
  private static final int HEADER = 16;
  private static final int FRAME = 13;
  private static final int END_OF_RECORD = 'B';

  /** Session, client's counter, zxid, time and type. */
  private static final int SHORTEST = 32;

  private static final int LONGEST = 64 << 20;

  private TxnLog() {}

  /** One transaction. */
  record Txn(ByteBuffer bytes) {
    long zxid() {
      return bytes.getLong(12);
    }

    long checksum() {
      var sum = new Adler32();
      sum.update(bytes.duplicate());
      return sum.getValue();
    }
  }

  /** One file's transactions, in order. */
  static final class Reader implements AutoCloseable {
    private final Path file;
    private final DataInputStream in;
    private boolean begun;

    Reader(Path file) throws IOException {
      this.file = file;
      in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file), 1 << 16));
    }

    /**
     * Null at the end. The server fills a file with zeros ahead of its writes, so a write that a
     * crash tore ends in zeros, while a file that ends inside a record was cut afterwards.
     */
    @Nullable Txn next() throws IOException {
      if (!begun && !begin()) {
        return null;
      }
      ByteBuffer frame = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(FRAME - 1), FRAME - 1));
      long checksum = frame.getLong();
      int length = frame.getInt();
      if (length == 0 && checksum == 0) {
        return null;
      }
      if (length < 0 || length > LONGEST) {
        throw corrupt();
      }
      var txn = new Txn(ByteBuffer.wrap(in.readNBytes(length)));
      int end = in.read();
      if (end == END_OF_RECORD && length >= SHORTEST && txn.checksum() == checksum) {
        return txn;
      }
      if (end == 0 && onlyZerosFollow()) {
        return null;
      }
      throw corrupt();
    }

    private boolean begin() throws IOException {
      begun = true;
      int magic = ByteBuffer.wrap(Arrays.copyOf(in.readNBytes(HEADER), HEADER)).getInt();
      if (magic != MAGIC && !(magic == 0 && onlyZerosFollow())) {
        throw corrupt();
      }
      return magic == MAGIC;
    }

    private boolean onlyZerosFollow() throws IOException {
      for (byte[] block = in.readNBytes(1 << 16);
          block.length > 0;
          block = in.readNBytes(1 << 16)) {
        if (!Arrays.equals(block, new byte[block.length])) {
          return false;
        }
      }
      return true;
    }

    private DamagedDataException corrupt() {
      return new DamagedDataException(file.getFileName() + " is corrupt or cut short");
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  /** One file, which is made with its first transaction and named after it. */
  static final class Writer implements AutoCloseable {
    private final Path directory;
    private @Nullable DataOutputStream out;

    Writer(Path directory) {
      this.directory = directory;
    }

    void append(Txn txn) throws IOException {
      if (out == null) {
        out =
            new DataOutputStream(
                LocalFiles.create(directory.resolve("log." + Long.toHexString(txn.zxid()))));
        out.writeInt(MAGIC);
        out.writeInt(2); // the format's version
        out.writeLong(0);
      }
      out.writeLong(txn.checksum());
      out.writeInt(txn.bytes().limit());
      out.write(txn.bytes().array());
      out.write(END_OF_RECORD);
    }

    @Override
    public void close() throws IOException {
      if (out != null) {
        out.close();
      }
    }
  }
}
