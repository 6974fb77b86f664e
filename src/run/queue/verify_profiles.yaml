# The profiles that koru's tickets may name without defining them.
python-pytest: {command: 'python3 -m pytest -q -o pythonpath="src ."'}
python-ruff: {command: python3 -m ruff check .}
node-test: {command: npm test --silent}
node-check: {command: 'for file in ${changed_files}; do node --check "$file" || exit; done', allowed_extensions: [.js, .mjs, .cjs]}
typescript-check: {command: npx tsc --noEmit}
shellcheck: {command: 'shellcheck ${changed_files}', allowed_extensions: [.sh, .bash]}
