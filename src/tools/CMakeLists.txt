korun_folder(USES base llm)
