korun_folder(USES config events LIBRARIES ZLIB::ZLIB)
