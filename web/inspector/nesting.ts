export interface Nested<T> {
  readonly item: T;
  readonly depth: number;
}

/** Puts each item after its parent, keeping the order of siblings. One whose parent is missing is a root. */
export function nest<T>(
  items: readonly T[],
  idOf: (item: T) => string,
  parentOf: (item: T) => string | null,
): Nested<T>[] {
  const ids = new Set<string | null>(items.map(idOf));
  const withChildren = (item: T, depth: number): Nested<T>[] => [
    { item, depth },
    ...items
      .filter((child) => parentOf(child) === idOf(item))
      .flatMap((child) => withChildren(child, depth + 1)),
  ];
  return items.filter((item) => !ids.has(parentOf(item))).flatMap((root) => withChildren(root, 0));
}
