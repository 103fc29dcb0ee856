module.exports = require("./common-js.cjs").promptfoo();
