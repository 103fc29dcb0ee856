import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../../e2e/support/project.js";
import { createFiles } from "../../host/files.js";
import { openDotnet } from "./toolchain.js";

const CODE = "class A { int B() => 1; }";
const TEST = "class A {\n  [Fact] void B() {}\n}";
const refersTo = (path) => `<Project><ItemGroup><ProjectReference Include="${path}" /></ItemGroup></Project>`;

test("every C# file is a source, a test or listed, whether or not it is in a pair", (t) => {
  const { root } = project(t, {
    "src/Shop/Shop.csproj": refersTo("../../build/Rules.csproj"),
    "src/Shop/Cart.cs": CODE,
    "src/Shop/Tax.cs": "class Tax { int Rate = 20; }",
    "src/Shop/ICart.cs": "interface ICart { int Total(); }",
    "src/Shop/Texts.Designer.cs": CODE,
    "src/Tool/Tool.csproj": "<Project />",
    "src/Tool/Program.cs": 'Console.WriteLine("a");',
    "build/Rules.csproj": "<Project />",
    "build/Rules.cs": CODE,
    "samples/Hello/Hello.csproj": "<Project />",
    "samples/Hello/Hello.cs": CODE,
    "test/Shop.Tests/Shop.Tests.csproj": refersTo("../../src/Shop/Shop.csproj"),
    "test/Shop.Tests/CartTests.cs": TEST,
    "test/Shop.Tests/CheckoutTests.cs": TEST,
    "test/Shop.Tests/Builder.cs": CODE,
  });
  assert.deepEqual(openDotnet({ root, files: createFiles(root), suite: {} }).survey({ isExcluded: () => false }), {
    sources: ["build/Rules.cs", "src/Shop/Cart.cs", "src/Shop/Tax.cs", "src/Tool/Program.cs"],
    tests: [
      { path: "test/Shop.Tests/CartTests.cs", namedFor: "src/Shop/Cart.cs" },
      { path: "test/Shop.Tests/CheckoutTests.cs", namedFor: undefined },
    ],
    leftOut: [
      { path: "samples/Hello/Hello.cs", as: "example" },
      { path: "src/Shop/ICart.cs", as: "types only" },
      { path: "src/Shop/Texts.Designer.cs", as: "generated" },
      { path: "test/Shop.Tests/Builder.cs", as: "test helper" },
    ],
  });
});
