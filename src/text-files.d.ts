/** The text of a file that a page or a child process runs. .ci/text-files.mjs has the build's side of this. */
declare module "*?raw" {
  const text: string;
  export default text;
}
