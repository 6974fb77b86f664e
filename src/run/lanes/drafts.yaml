# What a small model is asked, one entry for each draft. They differ because such a model, asked the same, answers the
# same; and they ask for little prose, in which it talks itself out of the fault. `earlier` adds the last draft and how
# it failed.
- ask: Write the corrected function in one code block. Do not explain.
- ask: >-
    The fault is small: an operator, a bound or an argument. Write the function that has it, corrected, in one code
    block. Do not explain.
- ask: The tests are right. Write the function at fault anew, so that they pass. Reply with one code block only.
- ask: Name the wrong line and its correction, in at most 20 words. Then write the corrected function in one code block.
- ask: Write the corrected function in one code block. Do not explain.
  earlier: true
- ask: >-
    The fault may be in a function that this one calls, or in more than one place. Write every function that must
    change, corrected, in one code block. Do not explain.
