korun_folder(USES gates)
