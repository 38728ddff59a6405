const TEXT_COLUMNS = 100;

/** Breaks text at spaces. The first line starts with `prefix`, and the rest are indented as far. */
export function wrap(text: string, prefix: string = ''): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.trim().split(/[ \n]+/)) {
    if (line !== '' && prefix.length + line.length + 1 + word.length > TEXT_COLUMNS) {
      lines.push(line);
      line = '';
    }
    line = line === '' ? word : `${line} ${word}`;
  }
  lines.push(line);
  const indent = ' '.repeat(prefix.length);
  return lines.map((content, index) => (index === 0 ? prefix : indent) + content);
}

/** Aligns all columns but the last, which wraps. */
export function table(rows: readonly (readonly string[])[], indent: string = ''): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    }
  }
  return rows.flatMap((row) => {
    const aligned = row.slice(0, -1).map((cell, column) => cell.padEnd((widths[column] ?? 0) + 2));
    return wrap(row.at(-1) ?? '', indent + aligned.join('')).map((line) => line.trimEnd());
  });
}
