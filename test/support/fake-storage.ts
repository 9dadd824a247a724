const HEADER_BYTES = 32;
const ERASED = "\xff";

export interface StoredFile {
  /** Empty once the file is erased; its space comes back at the next compaction. */
  name: string;
  data: string;
}

/** Does one flash operation. `apply` is told how much of it gets done before the power goes. */
export type Flash = (kind: "erase" | "program", apply: (fraction: number) => void) => void;

const spaceFor = (size: number) => HEADER_BYTES + Math.ceil(size / 4) * 4;
const total = (files: StoredFile[]) =>
  files.reduce((sum, { data }) => sum + spaceFor(data.length), 0);

/** Espruino's `Storage` module with its faults: no write is atomic, and compaction can tear any file. */
export function fakeStorage(
  files: StoredFile[],
  capacity: number,
  flash: Flash,
  print: (text: string) => void,
) {
  const find = (name: string) => files.find((file) => file.name === name.slice(0, 28));
  const getFree = () => capacity - total(files);

  function erase(name: string) {
    const file = find(name);
    if (file) flash("program", (fraction) => fraction > 0 && (file.name = ""));
  }

  function program(file: StoredFile, data: string, offset: number) {
    flash("program", (fraction) => {
      const done = data.slice(0, Math.floor(data.length * fraction));
      file.data = file.data.slice(0, offset) + done + file.data.slice(offset + done.length);
    });
  }

  function compact() {
    const firstGap = files.findIndex((file) => !file.name);
    if (firstGap < 0) return;
    print("Compacting... ");
    const moving = files.splice(firstGap).filter((file) => file.name);
    files.push(...moving);
    for (const file of moving) {
      const { data } = file;
      flash("erase", (fraction) => fraction > 0 && (file.data = ERASED.repeat(data.length)));
      program(file, data, 0);
    }
    print("\r\n");
  }

  function write(name: string, data: string, offset = 0, size = data.length) {
    if (offset === 0) {
      if (find(name)?.data === data) return true;
      erase(name);
      if (getFree() < spaceFor(size)) compact();
      const created = { name: name.slice(0, 28), data: ERASED.repeat(size) };
      if (getFree() >= spaceFor(size))
        flash("program", (fraction) => fraction > 0 && files.push(created));
    }
    const file = find(name);
    if (!file) throw new Error("Unable to find or create file");
    if (file.data.slice(offset, offset + data.length) !== ERASED.repeat(data.length)) {
      throw new Error("File already written with different data");
    }
    program(file, data, offset);
    return true;
  }

  return {
    read: (name: string) => find(name)?.data,
    list: () => files.map((file) => file.name).filter(Boolean),
    getStats: () => ({
      totalBytes: capacity,
      freeBytes: getFree(),
      trashBytes: total(files.filter((file) => !file.name)),
    }),
    getFree,
    erase,
    compact,
    write,
  };
}
