korun_folder(LIBRARIES CURL::libcurl OpenSSL::Crypto PkgConfig::re2 PkgConfig::utf8proc PkgConfig::yaml)
