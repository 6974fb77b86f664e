korun_folder(USES attempt tickets)
