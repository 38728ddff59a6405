/**
 * Stands in for `string-width`, with which yargs lays out the help. The help is plain ASCII, and loading that library's
 * Unicode tables takes longer than a small run.
 */
export default function asciiWidth(text: string): number {
  return text.length;
}
