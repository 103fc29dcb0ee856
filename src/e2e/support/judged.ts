// Suites played in this process, with a function in place of the judge.
import { memoryStorage } from "../../core/store/memory-storage.js";
import { nodePorts } from "../../host/node-ports.js";
import { reportOn } from "../../project/library/run-suite.js";
import { planOutputSuite } from "../../suites/output/plan.js";
import { project } from "./project.js";

/** `answer` gives a score or parts of an answer for each model and question, or throws. It can be replaced. */
export function judged(t, answer, files = {}) {
  const p = project(t, files, { linked: false });
  const self = {
    p,
    answer,
    asked: [],
    store: new Map(),
    async play(mode, suite, plan = planOutputSuite) {
      const judge = async (model, question) => {
        self.asked.push({ ...model, ...question });
        const given = self.answer(model, question);
        return { reason: `from ${model.model}`, lines: [], ...(typeof given === "number" ? { score: given } : given) };
      };
      const ports = { ...nodePorts(p.root), storage: memoryStorage(self.store), judge };
      return (await reportOn([plan(suite, ports)], ports, { mode, only: ["judge"] })).results;
    },
  };
  return self;
}
