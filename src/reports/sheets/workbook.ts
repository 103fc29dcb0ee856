// Tables as an .xlsx file. Text is written as inline strings, which no spreadsheet runs as a formula.

import { spelledForXml, XML_DECLARATION, xmlAttribute } from "../xml.js";
import type { Cell } from "./cells.js";

/**
 * The text files of a ZIP file, by their ASCII names. Each comes in pieces, since a large sheet is longer than a
 * string can be. host/zip.ts packs them, because that takes Node's zlib.
 */
export type Archive = Readonly<Record<string, readonly string[]>>;

/** The fill of each style but the plain one. */
const FILLS = { header: "1F3864", good: "D5EFD9", bad: "F9D6D5", doubtful: "FDEFC3" };
export type Style = keyof typeof FILLS;
export type StyledCell = Cell | { value: Cell; style: Style | undefined };

export interface Sheet {
  /** Never a user's text: Excel forbids many names. */
  name: string;
  /** The first is the header. */
  rows: readonly (readonly StyledCell[])[];
  /** It is one table, which can be sorted and filtered. */
  hasFilter?: boolean;
}

const MOST_ROWS = 1_048_576;
const MOST_CHARACTERS = 32_767;
const CUT = "… (cut: a cell holds no more)";
const [NARROWEST, WIDEST] = [9, 60];
const [LINE_HEIGHT, MOST_LINES] = [15, 12];

const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPES = "application/vnd.openxmlformats";
const STYLES = Object.keys(FILLS) as Style[];

export const headerRow = (titles: readonly Cell[]): StyledCell[] => titles.map((value) => ({ value, style: "header" }));

const styled = (cell: StyledCell): Exclude<StyledCell, Cell> =>
  typeof cell === "object" && cell !== null ? cell : { value: cell, style: undefined };

const columnName = (index: number): string =>
  (index < 26 ? "" : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

function cellText(text: string): string {
  const whole = spelledForXml(text);
  const fitting =
    whole.length <= MOST_CHARACTERS
      ? whole
      : whole.slice(0, MOST_CHARACTERS - CUT.length).replace(/\p{Cs}$/u, "") + CUT;
  // A reader would take _x0041_ for the letter A.
  return xmlAttribute(fitting.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_"));
}

function cellXml(cell: StyledCell, place: string): string {
  const { value, style } = styled(cell);
  const opening = `<c r="${place}" s="${style ? STYLES.indexOf(style) + 2 : 1}"`;
  if (typeof value === "number") return Number.isFinite(value) ? `${opening}><v>${value}</v></c>` : "";
  if (!value) return style ? `${opening}/>` : "";
  return `${opening} t="inlineStr"><is><t xml:space="preserve">${cellText(value)}</t></is></c>`;
}

function widthsOf(rows: Sheet["rows"]): number[] {
  const widths: number[] = [];
  for (const cells of rows) {
    for (const [column, cell] of cells.entries()) {
      const { value, style } = styled(cell);
      const text = String(value ?? "");
      // A long title wraps, and needs room for the filter's button.
      const needed = style === "header" ? Math.min(text.length, 20) + 5 : text.length + 2;
      const most = typeof value === "number" ? NARROWEST : WIDEST;
      widths[column] = Math.max(widths[column] ?? NARROWEST, Math.min(needed, most));
    }
  }
  return widths;
}

/** LibreOffice does not fit a row to wrapped text when it opens the file. */
function heightOf(cells: readonly StyledCell[], widths: readonly number[]): string {
  const linesIn = (cell: StyledCell, column: number): number => {
    const { value } = styled(cell);
    const lines = typeof value === "string" ? value.split("\n", MOST_LINES) : [];
    return lines.reduce((sum, { length }) => sum + (Math.ceil(length / ((widths[column] as number) - 2)) || 1), 0);
  };
  const lines = Math.min(MOST_LINES, Math.max(...cells.map(linesIn)));
  return lines > 1 ? ` ht="${lines * LINE_HEIGHT}" customHeight="1"` : "";
}

function fittingRows({ rows: [titles = [], ...rows] }: Sheet): Sheet["rows"] {
  const header = headerRow(titles.map((cell) => styled(cell).value));
  if (rows.length < MOST_ROWS) return [header, ...rows];
  const kept = MOST_ROWS - 2;
  return [header, ...rows.slice(0, kept), [`and ${rows.length - kept} more rows, which a sheet cannot hold`]];
}

const lastCell = ({ rows }: Sheet, fixed = ""): string =>
  `${fixed}${columnName((rows[0]?.length || 1) - 1)}${fixed}${rows.length}`;

function sheetXml(sheet: Sheet): string[] {
  const widths = widthsOf(sheet.rows);
  const columns = widths.map(
    (width, index) => `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"/>`,
  );
  const rows = sheet.rows.map((cells, index) => {
    const content = cells.map((cell, column) => cellXml(cell, `${columnName(column)}${index + 1}`));
    return `<row r="${index + 1}"${heightOf(cells, widths)}>${content.join("")}</row>`;
  });
  return [
    `${XML_DECLARATION}<worksheet xmlns="${MAIN}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`,
    '<sheetViews><sheetView workbookViewId="0">',
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>',
    `<cols>${columns.join("")}</cols><sheetData>`,
    ...rows,
    `</sheetData>${sheet.hasFilter ? `<autoFilter ref="A1:${lastCell(sheet)}"/>` : ""}`,
    '<pageSetup orientation="landscape" fitToHeight="0"/></worksheet>',
  ];
}

function stylesXml(): string[] {
  const font = (more: string): string => `<font>${more}<name val="Calibri"/></font>`;
  const fill = (colour: string): string =>
    `<fill><patternFill patternType="solid"><fgColor rgb="FF${colour}"/></patternFill></fill>`;
  const format = (fontId: number, fillId: number): string =>
    `<xf numFmtId="0" fontId="${fontId}" fillId="${fillId}" borderId="0" xfId="0" applyFont="1" applyFill="1" ` +
    'applyAlignment="1"><alignment horizontal="left" vertical="top" wrapText="1"/></xf>';
  const plain = '<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>';
  return [
    `${XML_DECLARATION}<styleSheet xmlns="${MAIN}">`,
    `<fonts count="2">${font('<sz val="11"/>')}${font('<b/><sz val="11"/><color rgb="FFFFFFFF"/>')}</fonts>`,
    // Excel reserves the first two fills.
    `<fills count="${STYLES.length + 2}"><fill><patternFill patternType="none"/></fill>`,
    `<fill><patternFill patternType="gray125"/></fill>${Object.values(FILLS).map(fill).join("")}</fills>`,
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
    `<cellStyleXfs count="1">${plain}</cellStyleXfs><cellXfs count="${STYLES.length + 2}">${plain}${format(0, 0)}`,
    ...STYLES.map((style, index) => format(style === "header" ? 1 : 0, index + 2)),
    '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
  ];
}

interface Part {
  type: string;
  path: string;
}

const relationsXml = (parts: readonly Part[]): string[] => [
  `${XML_DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">`,
  ...parts.map(
    ({ type, path }, at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONS}/${type}" Target="${path}"/>`,
  ),
  "</Relationships>",
];

const typesXml = (parts: readonly Part[]): string[] => [
  `${XML_DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
  `<Default Extension="rels" ContentType="${TYPES}-package.relationships+xml"/>`,
  '<Default Extension="xml" ContentType="application/xml"/>',
  ...parts.map(
    ({ type, path }) =>
      `<Override PartName="/xl/${path}" ContentType="${TYPES}-officedocument.spreadsheetml.${type}+xml"/>`,
  ),
  "</Types>",
];

function workbookXml(sheets: readonly Sheet[]): string[] {
  const filters = sheets.flatMap((sheet, at) => {
    const opening = `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">`;
    return sheet.hasFilter ? [`${opening}'${sheet.name}'!$A$1:${lastCell(sheet, "$")}</definedName>`] : [];
  });
  return [
    `${XML_DECLARATION}<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}"><bookViews><workbookView/></bookViews><sheets>`,
    ...sheets.map(({ name }, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`),
    `</sheets>${filters.length > 0 ? `<definedNames>${filters.join("")}</definedNames>` : ""}</workbook>`,
  ];
}

export function workbookOf(given: readonly Sheet[]): Archive {
  const sheets = given.map((sheet) => ({ ...sheet, rows: fittingRows(sheet) }));
  const parts = [
    ...sheets.map((sheet, at) => ({ type: "worksheet", path: `worksheets/sheet${at + 1}.xml`, xml: sheetXml(sheet) })),
    { type: "styles", path: "styles.xml", xml: stylesXml() },
  ];
  return {
    "[Content_Types].xml": typesXml([{ type: "sheet.main", path: "workbook.xml" }, ...parts]),
    "_rels/.rels": relationsXml([{ type: "officeDocument", path: "xl/workbook.xml" }]),
    "xl/workbook.xml": workbookXml(sheets),
    "xl/_rels/workbook.xml.rels": relationsXml(parts),
    ...Object.fromEntries(parts.map(({ path, xml }) => [`xl/${path}`, xml])),
  };
}
