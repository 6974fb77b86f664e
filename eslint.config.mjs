import js from "./tests/toolchains/node_modules/@eslint/js/src/index.js";

export default [js.configs.recommended, { languageOptions: { globals: { process: "readonly" } } }];
