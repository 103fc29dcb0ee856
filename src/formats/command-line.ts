import { anyText, either, someOf, text } from "../core/basics/validate.js";

/** A line for the shell, or a program with its arguments. */
export const commandLine = either(Array.isArray, someOf(anyText), text);

/** Splits a line for the shell into its words, and takes their quotes away. */
export const wordsOf = (command: string): string[] =>
  (command.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? []).map((word) => word.replace(/["']/g, ""));
