/** The value that would stand at `rank` if the values were sorted. It reorders them, in linear time on average. */
function valueAtRank(values: Float64Array, rank: number): number {
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const pivot = values[(low + high) >> 1] as number;
    let left = low;
    let right = high;
    while (left <= right) {
      while ((values[left] as number) < pivot) {
        left += 1;
      }
      while ((values[right] as number) > pivot) {
        right -= 1;
      }
      if (left <= right) {
        const swapped = values[left] as number;
        values[left++] = values[right] as number;
        values[right--] = swapped;
      }
    }
    low = right < rank ? left : low;
    high = rank < left ? right : high;
  }
  return values[rank] as number;
}

/** By nearest rank, for percents in rising order. It reorders the values, and gives nothing for no values. */
export function percentiles(values: Float64Array, percents: readonly number[]): number[] {
  // Each search leaves the larger values after its rank, so the next need look only there.
  let searchedUpTo = 0;
  return (values.length === 0 ? [] : percents).map((percent) => {
    const rank = Math.ceil((percent * values.length) / 100) - 1;
    const value = valueAtRank(values.subarray(searchedUpTo), rank - searchedUpTo);
    searchedUpTo = rank;
    return value;
  });
}
