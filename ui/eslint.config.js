import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

/** A feature may import only those before it, so no two depend on each other. */
const FEATURES = [
  "canvas",
  "grant",
  "shop",
  "activity",
  "settings",
  "run",
  "coding",
  "trigger",
  "editor",
  "runs",
  "teams",
  "workflows",
  "build",
  "shell",
];

function mayImport(files, allowed) {
  const others = FEATURES.filter((name) => !allowed.includes(name));
  const patterns = [
    {
      regex: `(^|/)features/(?!(${allowed.join("|")})/)|^(\\.\\./)+(${others.join("|")})/`,
      message:
        "A feature imports only those before it in eslint.config.js. Move what both need down.",
    },
  ];
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

export default defineConfig(
  globalIgnores(["dist", "src/generated"]),
  js.configs.recommended,
  {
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
  },
  mayImport("src/**/*.{ts,tsx}", []),
  mayImport("src/main.tsx", ["shell"]),
  FEATURES.map((name, place) =>
    mayImport(`src/features/${name}/**/*.{ts,tsx}`, FEATURES.slice(0, place)),
  ),
);
