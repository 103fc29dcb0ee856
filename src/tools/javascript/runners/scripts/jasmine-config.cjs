// A pair's configuration, where the project has none, has it in JSON, or has a jasmine that loads no ES module.
const { configPath, forPair } = require("./jasmine-pair.cjs");

module.exports = forPair(configPath ? require(configPath) : {});
