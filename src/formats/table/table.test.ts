import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { randomText, seeded } from "../../e2e/support/random.js";
import { dataPath, needsData } from "../../e2e/support/shared-data.js";
import { readTable } from "./table.js";

const isKnownColumn = (name) => ["id", "input", "output", "expected"].includes(name.toLowerCase());
const read = (text, options) => readTable(text, { isKnownColumn, ...options });
const ANY_HEADER = { isKnownColumn: undefined };

/** A table on one line, with `|` between cells and `/` between rows. */
const shown = ({ columns, rows }) => [columns, ...rows.map(({ cells }) => cells)].map((row) => row.join("|")).join("/");

test("all 11 csv-spectrum cases read", needsData("csv-spectrum"), () => {
  const file = (...parts) => readFileSync(dataPath("csv-spectrum", ...parts), "utf8");
  const names = readdirSync(dataPath("csv-spectrum", "csvs"));
  assert.equal(names.length, 11);
  for (const name of names) {
    const { columns, rows } = readTable(file("csvs", name));
    const records = rows.map(({ cells }) => Object.fromEntries(columns.map((column, at) => [column, cells[at]])));
    assert.deepEqual(records, JSON.parse(file("json", name.replace(".csv", ".json"))), name);
  }
});

test("a file from Excel keeps its text and its lines", () => {
  assert.deepEqual(read('\ufeffsep=;\r\nid;input\r\n007;"a\n""b"""\r\n;\r\n1.10;1,5\r\n'), {
    columns: ["id", "input"],
    rows: [
      { line: 3, cells: ["007", 'a\n"b"'] },
      { line: 6, cells: ["1.10", "1,5"] },
    ],
  });
});

for (const [name, text, expected, options] of [
  ["semicolons, with more commas in the data", "id;input\r1;a,b,c,d", "id|input/1|a,b,c,d"],
  ["tabs and empty cells", "id\tinput\toutput\n\t\tb\n", "id|input|output/||b"],
  ["a comma in a name", "id;cost, net\n1;2,5", "id|cost, net/1|2,5"],
  ["a given delimiter", "id:input\n1:a,b", "id|input/1|a,b", { delimiter: ":" }],
  ["a quoted sep line", '"sep=:"\nid:input\n1:a', "id|input/1|a"],
  ["a title", 'The "best" cases\n\nid,input\n1,a', "id|input/1|a"],
  ["a title with a comma", "Cases, March\nid,input\n1,a", "id|input/1|a"],
  ["a block of notes", "Owner,Ann,\n,,\nid,input,x\n1,a,b", "id|input|x/1|a|b"],
  ["a title that is a column name", "Output\nMarch\nid;input\n1;a", "id|input/1|a"],
  ["a padded title that is a column name", "Output,\nid,input\n1,a", "id|input/1|a"],
  ["comments that name columns", '# id, input, "output\n// id,input\nid,input\n#1,a', "id|input/#1|a"],
  ["a column of row numbers", "#,input\n1,a", "#|input/1|a"],
  ["empty columns", ",id,,input,input,,\n,1,,a,,,\n,2,,b,", "id|input/1|a/2|b"],
  ["a delimiter at the end of every row", "id,input\n1,a,\n2,b,", "id|input/1|a/2|b"],
  ["spaces around names and quoted cells", ' id ,input \n "1" , a ', "id|input/1| a "],
  ["a space after every comma", 'id, input\n1, a\n2, " b"', "id|input/1|a/2| b"],
  ["a quote inside an unquoted cell", 'id,input\n1,5" nail', 'id|input/1|5" nail'],
  ["a column name as data", "id,input\n1,output", "id|input/1|output"],
  ["one column", 'input\na; b\n"c, d"\ne', "input/a; b/c, d/e"],
  ["one column beside empty ones", "input;;\na, b;;", "input/a, b"],
  ["a header alone", "id,input\n", "id|input"],
  ["any header, below blank rows", "\n;;\na;b;c\n1;2;3", "a|b|c/1|2|3", ANY_HEADER],
  ["a header that only the rows explain", "a,b;c\n1;2", "a,b|c/1|2", ANY_HEADER],
]) {
  test(`reads ${name}`, () => assert.equal(shown(read(text, options)), expected));
}

for (const [name, text, message, options] of [
  ["an empty file", "\n,,\n", /^line \d: .*no header/],
  ["an extra cell", 'id,input\n1,"a\nb"\n2,c,d', /^line 4: the row has 3 cells.* 2 columns\. Quote/],
  ["a stray comma before an empty last cell", "id,input,output\n1,a,\n2,b, c,", /^line 3: the row has 4 cells/],
  ["a missing cell", "id,input\r\n\r\n1\r\n", /^line 3: the row has 1 cell,/],
  ["an unclosed quote", 'id,input\n1,a\n2,"b\n3,c', /^line 3: a quote is never closed/],
  ["a quote that a later row closes", 'id,input\n1,"a\n2,"b"', /^line 2: .*after a closing quote/],
  ["an unclosed quote above the header", '"Cases\nid,input\n1,a', /^line 1: a quote is never closed/],
  ["a repeated name", "id,input,input\n1,a,b", /^line 1: the column "input" appears twice/],
  ["data under no name", "id,,input\n1,,a\n2,x,b", /^line 1: column 2 has no name, but has data on line 3/],
  ["a repeated header", "id,input\n1,a\nid,input\n2,b", /^line 3: the header of line 1 is repeated/],
  ["an ambiguous delimiter", "a,b;c\n1,2;3", /^line 1: the delimiter is ambiguous.*sep=;/, ANY_HEADER],
  ["no known column", "question,answer\na,b", /^line 1: no header was found/],
  ["a header in a comment", "# id,input\n1,a", /^line 1: .*is a comment/],
  ["a data row below a header in a comment", "# id,input\n1,output\n2,b", /^line 1: this row or line 2/],
  ["a data row below unknown names", "question,answer\na,b\nc,output\nd,e", /^line 1: this row or line 3/],
  ["a data row of column names", "question,answer\n\ninput,output\nd,e", /^line 1: this row or line 3/],
  ["a Markdown fence", "```csv\nid,input\n1,a\n```", /^line 1: .*Markdown code fence/],
  ["a title as wide as the header", "Output,v2\nid,question\n1,a", /^line 1: this row or line 2/],
  ["a known title over one column", "Output\ninput\na", /^line 1: this row or line 2/],
  ["a known title over unknown names", "Input\nquestion,answer\na,b", /^line 2: .*header on line 1 has 1 column/],
  ["a known title over semicolons", "Input\nquestion;answer\na;b", /^line 2: the delimiter is ambiguous/],
]) {
  test(`refuses ${name}`, () => assert.throws(() => read(text, options), { name: "InputError", message }));
}

test("random tables read back with their lines, in any dialect", () => {
  const random = seeded(9);
  const pieces = ["a", "007", " ", ",", ";", "\t", '"', "\n", "\r\n", "#", "é"];
  for (let round = 0; round < 3000; round++) {
    const [delimiter, end] = [random.pick([",", ";", "\t"]), random.pick(["\n", "\r\n", "\r"])];
    const [padding, quotesAll] = [delimiter.repeat(random.below(3)), random.below(2) === 0];
    const needsQuotes = (cell) => quotesAll || cell.includes(delimiter) || /^\s*"|\n/.test(cell);
    const writeCell = (cell) => (needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"${random.pick(["", " "])}` : cell);
    const writeRow = (cells) => cells.map(writeCell).join(delimiter) + padding + end;
    const columns = ["id", "Input", "note", "expected"].slice(0, 2 + random.below(3));
    let text = random.pick(["", "", `sep=${delimiter}${end}`]);
    text += random.pick(["", writeRow(["Cases"]), writeRow(["Input"]), `# a, "b${end}${end}`]) + writeRow(columns);
    const rows = [];
    for (let left = random.below(5); left > 0; left--) {
      const cells = columns.map(() => randomText(random, pieces));
      if (cells.join("").trim() !== "") rows.push({ line: text.split(/\r\n?|\n/).length, cells });
      text += writeRow(cells) + random.pick(["", "", end, delimiter + end]);
    }
    assert.deepEqual(read(text), { columns, rows }, JSON.stringify(text));
  }
});
