// An outline splits a source file into the pieces that a test can depend on one by one: its functions, the declarations
// that only bind a name, and the rest of the top-level code. Each language makes its own.
//
// Every `text` here is a canonical form. It is the same after an edit to layout, quotes, comments or types, except for
// comments that are directives to a tool. It holds no import path, so it also outlives a move.
//
// A name in `mentions` has one of these forms:
//   total     a variable, a function or a class
//   .total    a property, also one that is destructured or given as a string in brackets
//   table[]   any member of `table`, because the code indexes it with a computed key or hands it on whole
//   *         any declaration of any loaded file, because the code hands on a whole module or lists its exports
//
// FROZEN: hashes of these texts are stored in users' repositories. For another form, add a hash scheme.
import type { Span } from "./positions.js";

export interface Code {
  text: string;
  /** The names that the code refers to, apart from its own parameters and local variables. */
  mentions: readonly string[];
}

/** A function that lies in no other function. The functions inside it are part of it. */
export interface OutlinedFunction extends Code {
  /** The name is unique in the file and made only of identifiers, as in `total`, `Cart.add` or `app.get#2`. */
  name: string;
  /** It runs from the first keyword, decorator or key of the function to its end. */
  span: Span;
  /** The code that runs when it is called. A coverage tool reports this as missed if it never was. */
  body: Span;
  /** The body is one expression, as that of an arrow function may be. */
  isExpression?: boolean;
  /** A call can throw before the body starts, since a parameter is destructured or has a computed default. */
  mayThrowOnEntry?: boolean;
  /** The tokens that count for `text`. Where two functions have the same `text`, token N is the same in both. */
  tokens: readonly Span[];
}

/**
 * A top-level statement that binds a name and can neither throw nor change anything: a function, a plain class, a
 * constant made of literals, or one name of an import or an export. It matters only to code that mentions the name.
 * The functions in it count only with their names, kinds and numbers of parameters.
 */
export interface Declaration extends Code {
  name: string;
  /** The package from which it takes its value, if it is an import by a path that is not relative. */
  from?: string | undefined;
}

export interface Outline {
  /** They are in the order of the text. */
  functions: readonly OutlinedFunction[];
  /** All code outside the functions that a mutation tool or a coverage tool can report on. */
  topLevel: Pick<OutlinedFunction, "text" | "tokens">;
  declarations: readonly Declaration[];
  /** The other top-level code, which matters to every test that loads the file. Its text is empty if there is none. */
  effects: Code;
  /** The paths that the file imports, in order, with the names that it takes from each. */
  wiring: string;
  /** The names that the file needs other files to export, or it fails to load. */
  imports: readonly string[];
  exports: readonly string[];
}

/** The name under which `topLevel` is stored and reported beside the functions. */
export const TOP_LEVEL = "(top level)";
