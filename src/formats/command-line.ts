import { anyText, either, someOf, text } from "../core/basics/validate.js";

/** A line for the shell, or a program with its arguments. */
export const commandLine = either(Array.isArray, someOf(anyText), text);
