korun_folder(USES lanes scan)
korun_embed(prompt.md)
