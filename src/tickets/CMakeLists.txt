korun_folder(USES workspace LIBRARIES SQLiteCpp)
