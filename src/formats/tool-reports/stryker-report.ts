// Reads the mutation-testing report schema, and keeps only what is the same from run to run.
import { CallError } from "../../core/basics/errors.js";
import { shortHash } from "../../core/basics/hash.js";
import { isRecord, ownValue, parseJson } from "../../core/basics/json.js";
import { compareText, normalizeLineEnds, oneLine } from "../../core/basics/text.js";
import type { Ports } from "../../core/ports.js";

/**
 * `detected` is killed or timed out: load moves mutants between the two. `invalid` did not compile or crashed the
 * runner. `unmeasured` was called a survivor though no test ran.
 */
export type MutantStatus = "detected" | "survived" | "uncovered" | "invalid" | "ignored" | "unmeasured";

export interface Mutant {
  /** `family/place/occurrence~kin`, with no line number in it. `kin` is the family without what a formatter changes. */
  id: string;
  /** `line:column-line:column`, from 1, with the end exclusive. */
  at: string;
  mutator: string;
  replacement: string;
  status: MutantStatus;
  /** It is ignored because of a setting, and not of a comment. */
  bySetting?: true;
  /** Only a recording of the `WHOLE_FILE` tries it. */
  wider?: true;
}

/** Ends the provenance of Python's mutants where they cover all the code. Without it, they cover only plain functions. */
export const WHOLE_FILE = " (whole file)";

export interface MutationFacts {
  mutants: Mutant[];
  /** They are imported from a report that holds the text of all the pair's test code, as it was then. */
  holdsTests?: true;
}

interface Position {
  line: number;
  column: number;
}

export interface ReportedMutant {
  mutatorName: string;
  replacement?: string;
  location: { start: Position; end: Position };
  status: string;
  statusReason?: string;
  static?: boolean;
  testsCompleted?: number;
  coveredBy?: string[];
  killedBy?: string[];
  /** Our own addition. See `Mutant`. */
  wider?: boolean;
}

export interface ReportedFile {
  source: string;
  mutants: ReportedMutant[];
}

export interface StrykerReport {
  files: Record<string, ReportedFile>;
  testFiles?: Record<string, { source?: string; tests?: { id: string }[] }>;
  framework?: { name?: unknown; version?: unknown };
}

const STATUSES: Record<string, MutantStatus> = {
  Killed: "detected",
  Timeout: "detected",
  Survived: "survived",
  NoCoverage: "uncovered",
  CompileError: "invalid",
  RuntimeError: "invalid",
  Ignored: "ignored",
};

const isPosition = (value: unknown): boolean =>
  isRecord(value) && Number.isInteger(value.line) && Number.isInteger(value.column);

function isReportedFile(file: unknown): boolean {
  const isMutant = (mutant: unknown): boolean =>
    isRecord(mutant) &&
    [mutant.mutatorName, mutant.status, mutant.replacement ?? ""].every((text) => typeof text === "string") &&
    isRecord(mutant.location) &&
    [mutant.location.start, mutant.location.end].every(isPosition);
  return (
    isRecord(file) && typeof file.source === "string" && Array.isArray(file.mutants) && file.mutants.every(isMutant)
  );
}

export function parseStrykerReport(text: string): StrykerReport {
  const report = parseJson(text)?.value;
  if (isRecord(report) && isRecord(report.files) && Object.values(report.files).every(isReportedFile))
    return report as unknown as StrykerReport;
  throw new CallError("the mutation report does not follow the mutation-testing report schema", "malformed");
}

/** Stryker starts a new line at U+2028 and U+2029 too. */
export const sourceLines = (source: string): string[] => source.split(/\r\n|[\n\r\u2028\u2029]/);

export function textAt(lines: readonly string[], at: string): string {
  const [line, column, endLine, endColumn] = at.split(/[:-]/).map(Number) as [number, number, number, number];
  const covered = lines.slice(line - 1, endLine);
  covered.push((covered.pop() ?? "").slice(0, endColumn - 1));
  return covered.join("\n").slice(column - 1);
}

function statusOf(mutant: ReportedMutant): MutantStatus {
  const status = ownValue(STATUSES, mutant.status);
  if (status === undefined)
    throw new CallError(`Stryker left a mutant with the status "${mutant.status}"`, "malformed");
  if (status !== "survived" || mutant.testsCompleted !== 0) return status;
  // A mutant that throws while the module loads looks like this on a sound vitest set-up.
  if (mutant.static) return "unmeasured";
  const likely = "Its runner plugin probably does not support this version of the test runner";
  throw new CallError(`Stryker called a covered mutant a survivor without running a test. ${likely}`, "no-evidence");
}

const BY_SETTING =
  /excluded mutation|"ignoreStatic"|^Removed by (?:mutation type|method|linq expression|mutate) filter/;

/** The characters that a formatter may add, drop or change. */
export const LAYOUT = /[\s;,()'"`\\]/g;

function inSourceOrder(a: ReportedMutant, b: ReportedMutant): number {
  const compare = (x: Position, y: Position): number => x.line - y.line || x.column - y.column;
  return (
    compare(a.location.start, b.location.start) ||
    compare(a.location.end, b.location.end) ||
    compareText(a.mutatorName, b.mutatorName) ||
    compareText(a.replacement ?? "", b.replacement ?? "")
  );
}

/** Gives the `place` in the id of a mutant that starts on a line with this text. */
export const placeOfLine = (ports: Pick<Ports, "sha256">, line: string): string =>
  shortHash(ports, oneLine(line)).slice(0, 6);

export function mutationFacts(ports: Pick<Ports, "sha256">, file: ReportedFile): MutationFacts {
  // Stryker.NET never tries a block that has mutants inside it. No user chose that, so it is no finding.
  const mutants = file.mutants.filter(({ statusReason }) => statusReason !== "Removed by block already covered filter");
  const statuses = new Set(mutants.map(({ status }) => status));
  if (statuses.has("Timeout") && !statuses.has("Killed") && !statuses.has("Survived")) {
    throw new CallError("every mutant that ran timed out, which measures the machine and not the tests", "no-evidence");
  }
  const lines = sourceLines(file.source);
  const occurrences = new Map<string, number>();
  const facts = [...mutants].sort(inSourceOrder).map((mutant): Mutant => {
    const { start, end } = mutant.location;
    const at = `${start.line}:${start.column}-${end.line}:${end.column}`;
    const replacement = normalizeLineEnds(mutant.replacement ?? "");
    // An emptied block is known by its first line, or any edit inside it would rename it.
    const original = /^(?:\{\}|\[\])$/.test(replacement) && end.line > start.line ? "" : textAt(lines, at);
    const parts = [mutant.mutatorName, original, replacement];
    const family = shortHash(ports, parts.map(oneLine).join("\n"));
    const place = `${family.slice(0, 8)}/${placeOfLine(ports, lines[start.line - 1] ?? "")}`;
    occurrences.set(place, (occurrences.get(place) ?? 0) + 1);
    const kin = shortHash(ports, parts.map((text) => text.replace(LAYOUT, "")).join("\n"));
    const id = `${place}/${occurrences.get(place)}~${kin.slice(0, 6)}`;
    const bySetting = mutant.status === "Ignored" && BY_SETTING.test(mutant.statusReason ?? "");
    return {
      id,
      at,
      mutator: mutant.mutatorName,
      replacement,
      status: statusOf(mutant),
      ...(bySetting && { bySetting }),
      ...(mutant.wider === true && { wider: true }),
    };
  });
  return { mutants: facts };
}
