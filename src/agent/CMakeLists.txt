korun_folder(USES base events llm tools)
korun_embed(system_prompt.md)
