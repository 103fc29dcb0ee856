/** Tasks by id. A bug is an edit of the code: what to find, and what to put there. */
export type Level = Record<
  string,
  { code: string; bugs: Record<string, [from: string, to: string]>; files?: Record<string, string> }
>;
