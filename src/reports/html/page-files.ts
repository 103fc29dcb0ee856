// The script and the styles of page/, as a report holds them: without comments and indentation.
import frame from "./page/frame.css?raw";
import metrics from "./page/metrics.css?raw";
import panels from "./page/panels.css?raw";
import phone from "./page/phone.css?raw";
import ranking from "./page/ranking.css?raw";
import results from "./page/results.css?raw";
import script from "./page/script.js?raw";

export const pageScript = (): string => script.replace(/\/\*\*.*?\*\/ ?|^ *\/\/.*/gm, "").replace(/\s*\n\s*/g, "\n");

export const pageStyle = (): string =>
  [frame, results, panels, ranking, metrics, phone]
    .join("")
    .replace(/\/\*.*?\*\//g, "")
    .replace(/\s*([{};])\s*/g, "$1")
    .replace(/([:,])\s+/g, "$1")
    .replace(/;?\}/g, "}\n");
