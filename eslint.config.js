import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist/", "target/", "fuzz/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["assets/*.js"],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, wasm_bindgen: "readonly" } },
  },
  // These run in Node, and hold functions that they send to the page.
  { files: ["benches/**", "tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
