// TRX, the results file of `dotnet test`.
import { CallError } from "../../core/basics/errors.js";
import { tagsIn } from "../xml.js";

export interface TrxTest {
  /** As it is shown, with the arguments of its row. */
  name: string;
  /** With its namespace, and with no assembly, type arguments or fixture arguments. */
  className: string;
  method: string;
  outcome: "passed" | "failed" | "skipped";
}

const SKIPPED = /^(?:NotExecuted|Inconclusive)$/;

function malformed(problem: string): never {
  throw new CallError(`the TRX file ${problem}`, "malformed");
}

export function readTrx(text: string): TrxTest[] {
  if (!/<\/TestRun>\s*$/.test(text.slice(-200))) malformed("is cut short, or is other XML");
  const results: { id: string; name: string; outcome: string }[] = [];
  const methods = new Map<string, Pick<TrxTest, "className" | "method">>();
  let defined = "";
  for (const { name, closes, attribute } of tagsIn(text)) {
    if (closes) continue;
    const [id = "", testName = "", outcome = ""] = ["testId", "testName", "outcome"].map(attribute);
    // Older versions of MSTest put a test's rows inside a result that only sums them up.
    if (name === "UnitTestResult" && (attribute("resultType") !== "DataDrivenTest" || outcome !== "Passed"))
      results.push({ id, name: testName, outcome });
    else if (name === "UnitTest") defined = attribute("id") ?? "";
    else if (name === "TestMethod") {
      const [className = "", method = ""] = ["className", "name"].map((key) =>
        attribute(key)?.replace(/[(<`,].*/s, ""),
      );
      methods.set(defined, { className, method: method.replace(`${className}.`, "") });
    }
  }
  return results.map(({ id, name, outcome }) => ({
    name,
    ...(methods.get(id) ?? { className: "", method: "" }),
    outcome: outcome === "Passed" ? "passed" : SKIPPED.test(outcome) ? "skipped" : "failed",
  }));
}
