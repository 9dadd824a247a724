/** A place in a source file. Lines and columns count from 1. */
export interface Span {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly length: number;
}

export function formatSpan({ file, line, column }: Span): string {
  return `${file}:${line}:${column}`;
}

/** Turns offsets in a source into spans, for readers whose library gives only offsets. */
export function spanFinder(file: string, source: string): (offset: number, length: number) => Span {
  const starts = [0, ...Array.from(source.matchAll(/\n/g), ({ index }) => index + 1)];
  return (offset, length) => {
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return { file, line: low + 1, column: offset - starts[low] + 1, length: Math.max(1, length) };
  };
}

/** The place for what is true of a whole file. */
export function startOf(file: string): Span {
  return { file, line: 1, column: 1, length: 0 };
}
