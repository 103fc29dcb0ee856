// A suite that leans on everything that a TypeScript loader must get right.
export const typeScriptProbe = (type) => ({
  "package.json": { type },
  "base.json": '{ "compilerOptions": { "paths": { "@app/*": ["./app/*"] }, /* inherited */ }, }',
  "tsconfig.json": { extends: "./base" },
  "app/size.ts": "export enum Size { Small = 1 }\nexport interface Shape { n: number }",
  "app/words/index.ts": 'export const word: string = "b";',
  "app/data.json": { n: 3 },
  "app/lazy.ts": 'import { word } from "./words";\nexport const answer = (n: number): string => word + n;',
  "a.suite.ts": `
    import { basename } from "node:path";
    import { defineSuite, equals } from "replaygate";
    import { Shape, Size } from "@app/size";
    import data from "./app/data.json";
    const shape: Shape = { n: Size.Small + data.n };
    export default defineSuite({
      name: basename(${type === "module" ? "import.meta.url" : "__filename"}),
      run: async (input: Shape) => (await import("./app/lazy.js")).answer(input.n),
      cases: [{ id: "a", input: shape, assertions: [equals("b4")] }],
    });`,
});
