const { configs } = require("@eslint/js");

// The type checker knows the browser's globals, and finds undefined names.
module.exports = [configs.recommended, { rules: { "no-undef": "off", eqeqeq: "error" } }];
