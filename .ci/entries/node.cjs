module.exports = require("./common-js.cjs").node();
