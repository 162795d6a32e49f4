import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  // These are joined into one script, and tsc checks the names that they share.
  { files: ["src/show/render/{tree/page,play}/*.js"], rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] }, languageOptions: { sourceType: "script" } },
];
