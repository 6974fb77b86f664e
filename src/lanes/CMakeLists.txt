korun_folder(USES agent gates)
