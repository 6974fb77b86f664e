korun_folder(USES base LIBRARIES SQLiteCpp)
