import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { staticCriteria } from "../../assertions/pair/static-criteria.js";

const SCOPE = {
  ports: { sha256: (text) => createHash("sha256").update(text).digest("hex") },
  redactor: { text: (text) => text },
};
const CART = "namespace Shop; public class Cart { public virtual int Total() => 1; }";

function verdictOf(id, members, others = {}) {
  const files = {
    "src/Shop/Cart.cs": CART,
    "test/Shop.Tests/CartTests.cs": `namespace Shop.Tests;\n[TestClass] public class CartTests {\n${members}\n}`,
    ...others,
  };
  const pair = {
    ...{ source: "src/Shop/Cart.cs", tests: ["test/Shop.Tests/CartTests.cs"] },
    ...{ read: (path) => files[path], resolve: () => [], glob: () => Object.keys(files) },
  };
  return staticCriteria([])
    .find((each) => each.id === id)
    .check(pair, SCOPE);
}

const method = (body, mark = "Fact", name = "Adds") => `[${mark}] public async Task ${name}() {\n${body}\n}\n`;
const CHECK = "Assert.Equal(1, cart.Total());";

/** A row is the body of a test, or members, or either with other files. */
function table(id, outcomes) {
  for (const [outcome, rows] of Object.entries(outcomes)) {
    test(`${id} in C#: ${outcome}`, () => {
      for (const [code, others] of rows.map((row) => [row].flat())) {
        const { status, caveat, message } = verdictOf(id, code.startsWith("[") ? code : method(code), others);
        assert.equal(caveat ? "doubt" : status, outcome, `${code}\n${message}`);
      }
    });
  }
}

const helper = (body) => ({
  "test/Shop.Tests/Carts.cs": `static class Carts { public static void Same(Cart c) { ${body} } }`,
});

table("every-test-asserts", {
  fail: [
    "new Cart().Total();",
    `// ${CHECK}`,
    `/* ${CHECK} */ var a = "${CHECK}"; var b = @"""${CHECK}"; var c = """\n" ${CHECK}\n"""; var d = '"';`,
    'var a = $"{new Cart().Total()} Assert.True(a); {{";',
    "new Cart().Total().Should();",
    method("new Cart().Total();", "Test"),
    method("new Cart().Total();", "TestMethod"),
    ["Carts.Same(new Cart());", helper("c.Total();")],
  ],
  pass: [
    CHECK,
    method("Assert.That(cart.Total(), Is.EqualTo(1));", "Test"),
    method("Assert.AreEqual(1, cart.Total());", "TestMethod"),
    "cart.Total().Should().Be(1);",
    "cart.Total().ShouldBe(1);",
    "await Assert.ThrowsAsync<IOException>(() => cart.Save());",
    "store.Verify(s => s.Save(), Times.Once);",
    "store.Received().Save();",
    'if (cart.Total() != 1) throw new Exception("no");',
    "[TestCase(1, ExpectedResult = 1)] public int Adds(int a) => new Cart().Total();",
    method("new Cart().Total();", "TestMethod, ExpectedException(typeof(IOException))"),
    ["Carts.Same(new Cart());", helper("Assert.Equal(1, c.Total());")],
  ],
  doubt: [method("new Cart().Total();", "Fact", "DoesNotThrow"), "var total = cart.Total().Should();"],
  unevaluable: ['var a = "open;', "if (a) {"],
});

table("no-skipped-tests", {
  fail: [
    method(CHECK, 'Fact(Skip = "later")'),
    method(CHECK, 'Test, Ignore("later")'),
    method(`Assert.Inconclusive(); ${CHECK}`, "TestMethod"),
    method(CHECK, 'Theory, InlineData(1), InlineData(2, Skip = "later")'),
    method(CHECK, "InlineData(1)"),
    `[TestMethod] void Adds() { ${CHECK} }`,
  ],
  pass: [CHECK, method(CHECK, "Fact(Skip = Reasons.OnMono)"), method(`if (isMono) Assert.Ignore(); ${CHECK}`, "Test")],
});

const named = (title, name) => method(CHECK, `Fact(DisplayName = "${title}")`, name);
table("no-duplicate-titles", { fail: [named("a", "A") + named("a", "B")], pass: [named("a", "A") + named("b", "B")] });

const THROWS = "Assert.ThrowsAsync<IOException>(() => cart.Save());";
table("no-unawaited-assertions", {
  fail: [THROWS, "act.Should().ThrowAsync<IOException>();"],
  pass: [`await ${THROWS}`, method(THROWS, "Test")],
});

table("every-assertion-can-fail", {
  fail: [
    "Assert.True(true);",
    "Assert.Equal(1, 1);",
    "var a = cart.Total(); Assert.Equal(a, a);",
    "Assert.True(cart.Items.Count >= 0);",
    "cart.Total().Should();",
    `try { ${CHECK} } catch { }`,
    `return; ${CHECK}`,
    `if (false) { ${CHECK} }`,
  ],
  pass: [CHECK, "Assert.True(false);", `try { ${CHECK} } catch (IOException) { }`, `try { ${CHECK} } catch { throw; }`],
});

table("assertion-strength", {
  fail: ["Assert.NotNull(cart.Total());", "var a = cart.Total(); a.Should().NotBeNull();"],
  pass: [`Assert.NotNull(cart.Total()); ${CHECK}`, method("Assert.NotNull(cart.Total());", "Fact", "IsNeverNull")],
});

const IN_CATCH = 'catch (IOException e) { Assert.Equal("full", e.Message); }';
table("no-conditional-assertions", {
  fail: [`try { cart.Total(); } ${IN_CATCH}`, "var a = cart.Find(); if (a != null) Assert.Equal(1, a.Id);"],
  pass: [
    `try { cart.Total(); Assert.Fail(); } ${IN_CATCH}`,
    `if (OperatingSystem.IsLinux()) ${CHECK}`,
    `var (a, b) = Make(); if (OperatingSystem.IsLinux()) ${CHECK}`,
    `rows[0] = Make(); if (flags[0]) ${CHECK}`,
  ],
});

table("no-sleeps", {
  fail: [`cart.Start(); Thread.Sleep(500); ${CHECK}`, `await Task.Delay(TimeSpan.FromSeconds(1)); ${CHECK}`],
  pass: [
    `cart.Start(); Thread.Sleep(5); ${CHECK}`,
    method(`Thread.Sleep(500); ${CHECK}`, "Fact", "ExpiresAfterTimeout"),
  ],
});

table("test-diversity", {
  fail: [method(CHECK) + method(CHECK, "Fact", "Sums"), method(CHECK, "Theory, InlineData(1), InlineData(1)")],
  pass: [method(CHECK) + method(CHECK.replace("1", "2"), "Fact", "Sums")],
});

const STUBBED = "var cart = new Mock<Cart>(); cart.Setup(c => c.Total()).Returns(2);";
table("no-mocked-subject", {
  fail: [`${STUBBED} Assert.Equal(2, cart.Object.Total());`],
  pass: [`${STUBBED} Assert.Equal(2, cart.Object.WithTax());`],
});

const GUARDED = {
  "src/Shop/Cart.cs":
    "public class Cart { public int Add(int n) { if (n < 0) throw new ArgumentException(); return n; } }",
};
table("error-paths", {
  fail: [["Assert.Equal(1, new Cart().Add(1));", GUARDED]],
  pass: [["Assert.Throws<ArgumentException>(() => new Cart().Add(-1));", GUARDED]],
});

test("a finding in C# has its line, and a comment with a reason silences it", () => {
  const idle = method("new Cart().Total();");
  assert.equal(verdictOf("every-test-asserts", `\n${idle}`).findings[0].line, 4);
  assert.equal(
    verdictOf("every-test-asserts", `// replaygate-ignore every-test-asserts: loads\n${idle}`).status,
    "pass",
  );
});
