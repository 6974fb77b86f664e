files: ["*.tsx"]
extends: typescript
query: |
  (jsx_element) @entries
