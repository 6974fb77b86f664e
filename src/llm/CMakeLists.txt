korun_folder(USES base)
