import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(globalIgnores(["dist", "src/generated"]), js.configs.recommended, {
  files: ["**/*.{ts,tsx}"],
  extends: [ts.configs.strictTypeChecked, hooks.configs.flat.recommended],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    "@typescript-eslint/switch-exhaustiveness-check": [
      "error",
      { considerDefaultExhaustiveForUnions: true },
    ],
    "no-restricted-syntax": [
      "error",
      {
        selector:
          ":matches(Identifier, JSXIdentifier)[name=/^((inner|outer|insertAdjacent|dangerouslySetInner)HTML|srcDoc|srcdoc|createContextualFragment)$/]",
        message: "Text from models and files is never rendered as HTML.",
      },
    ],
  },
});
