const { configs } = require("@eslint/js");
const typescript = require("typescript-eslint");

// The type checker knows the browser's globals, and finds undefined names.
module.exports = [
  configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { rules: { "no-undef": "off", eqeqeq: "error" } },
];
