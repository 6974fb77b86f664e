files: ["*.tsx"]
extends: typescript
