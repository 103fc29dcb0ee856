import { anyText, someOf, text, type Validator } from "../core/basics/validate.js";

/** A line for the shell, or a program with its arguments. */
export const commandLine: Validator<string | string[]> = (value, where) =>
  Array.isArray(value) ? someOf(anyText)(value, where) : text(value, where);
