"""Small projects, each with one bug: add subtracts. FIX fixes it in any of them."""

import json

FIX = "sed -i 's/a - b/a + b/' $(grep -rl 'a - b' --include='calc.*' --include=lib.rs --exclude-dir=node_modules .)\n"

PYTHON = {
    "pyproject.toml": '[project]\nname = "calc"\nversion = "1"\n',
    "calc.py": """\
        def add(a, b):
            return a - b


        def mul(a, b):
            return a * b
        """,
    "tests/expected.txt": "5\n",
    "tests/test_calc.py": """\
        from pathlib import Path

        from calc import add, mul


        def expected():
            return int(Path(__file__).with_name("expected.txt").read_text())


        def test_mul():
            assert mul(2, 3) == 6


        def test_add():
            assert add(2, 3) == expected()
        """,
}

GO = {
    "go.mod": "module example.test/calc\n\ngo 1.19\n",
    "calc.go": "package calc\n\nfunc Add(a, b int) int { return a - b }\n\nfunc Mul(a, b int) int { return a * b }\n",
    "calc_test.go": """\
        package calc

        import "testing"

        const sum = 5

        func TestMul(t *testing.T) {
        \tif Mul(2, 3) != 6 {
        \t\tt.Fatal("wrong product")
        \t}
        }

        func TestAdd(t *testing.T) {
        \tif Add(2, 3) != sum {
        \t\tt.Fatal("wrong sum")
        \t}
        }
        """,
}


def javascript(script, header):
    return {
        ".gitignore": "node_modules\n",
        "package.json": json.dumps({"name": "calc", "scripts": {"test": script}}, indent=2) + "\n",
        "calc.js": "exports.add = (a, b) => a - b;\nexports.mul = (a, b) => a * b;\n",
        "test/calc.test.js": header
        + """const assert = require("node:assert");
const { add, mul } = require("../calc.js");

test("multiplies", () => {
  assert.equal(mul(2, 3), 6);
});

test("adds", () => {
  assert.equal(add(2, 3), 5);
});
""",
    }


NODE = javascript("node --test", 'const test = require("node:test");\n')
JEST = javascript("jest", "")
VITEST = javascript("vitest --globals", "")
MOCHA = javascript("mocha --reporter spec --bail", "const test = it;\n")

RUST = {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """\
        pub fn add(a: i32, b: i32) -> i32 {
            a - b
        }

        #[cfg(test)]
        mod tests {
            #[test]
            fn keeps_zero() {
                assert_eq!(super::add(2, 0), 2);
            }

            #[test]
            fn adds() {
                assert_eq!(super::add(2, 3), 5);
            }
        }
        """,
}

CMAKE = {
    "CMakeLists.txt": """\
        cmake_minimum_required(VERSION 3.16)
        project(calc C)
        enable_testing()
        add_executable(check test_calc.c calc.c)
        add_test(NAME adds COMMAND check)
        add_test(NAME starts COMMAND true)
        """,
    "calc.c": "int add(int a, int b) { return a - b; }\n",
    "test_calc.c": "int add(int, int);\nint main(void) { return add(2, 3) != 5; }\n",
}

RUBY = {
    "Gemfile": "",
    "lib/calc.rb": "def add(a, b) = a - b\ndef mul(a, b) = a * b\n",
    "test/calc_test.rb": """\
        require "minitest/autorun"
        require "calc"
        class CalcTest < Minitest::Test
          def test_add = assert_equal(5, add(2, 3))
          def test_mul = assert_equal(6, mul(2, 3))
        end
        """,
}

SHELL = {"calc.sh": "a=$1 b=$2\necho $((a - b))\n", "check.sh": '[ "$(sh calc.sh 2 3)" = 5 ]\n'}
MAKE = {**SHELL, "Makefile": "test:\n\tsh check.sh\n"}

# Its gate takes milliseconds: each file in want/ is a test that the file of that name in src/ has it as a line.
QUICK_GATE = {"test": {"run": "sh run-tests.sh", "report": "junit"}}
QUICK_RUNNER = """\
    {
      echo '<testsuite>'
      for want in want/*; do
        name=${want#want/}
        failure=""
        grep -qxFf "$want" "src/$name" || failure='<failure message="missing line"/>'
        echo "<testcase name=\\"$name\\">$failure</testcase>"
      done
      echo '</testsuite>'
    } > "$KORUN_REPORT"
    """
LINES = "".join(f"line {number}\n" for number in range(8))
# Fixes the test that the prompt's title names.
QUICK_FIX = "name=$(sed -n '1s/.* //p' \"$KORUN_PROMPT_FILE\"); sed -i '1s/.*/good/' src/$name\n"


def quick(*names):
    files = {"run-tests.sh": QUICK_RUNNER}
    for name in names:
        files |= {f"want/{name}": "good\n", f"src/{name}": "bad\n" + LINES}
    return files
