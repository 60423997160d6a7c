/** The same keys, without the singular forms, which Chinese doesn't have. */
export type Translation<T> = {
  [K in keyof T as Exclude<K, `${string}_one`>]: T[K] extends string ? string : Translation<T[K]>;
};
