module.exports = require("./common-js.cjs").library();
