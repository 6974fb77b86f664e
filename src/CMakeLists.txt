# The modules, lowest first. docs/architecture.md says what each is for.
korun_module(util HOT EXCEPT server
  LIBRARIES CURL::libcurl OpenSSL::Crypto PkgConfig::re2 PkgConfig::toml PkgConfig::utf8proc PkgConfig::yaml)
korun_module(util/server USES util LIBRARIES Boost::headers)

korun_module(domain USES util)

korun_module(config USES domain)
korun_module(journal USES config)
korun_module(workspace HOT USES config LIBRARIES ZLIB::ZLIB)
korun_module(tickets HOT USES workspace LIBRARIES SQLiteCpp)

korun_module(lang USES workspace LIBRARIES pugixml::pugixml tree_sitter)
korun_module(project USES journal lang tickets)

korun_module(verify USES project)
korun_module(land USES verify)

korun_module(agent/llm USES config)
korun_module(agent/rpc USES config)
korun_module(agent/knowledge USES lang llm LIBRARIES SQLiteCpp)
korun_module(agent/tools USES knowledge rpc verify LIBRARIES PkgConfig::gumbo)
korun_module(agent USES tools)

korun_module(run/scan USES verify)
korun_module(run/lanes USES agent)
korun_module(run/queue USES land lanes scan)
korun_module(run/executors USES queue)
korun_module(run/fleet USES lanes LIBRARIES PkgConfig::nats)

korun_module(ide USES journal LIBRARIES PkgConfig::utf8proc)
korun_module(observe USES ide server tickets LIBRARIES OpenSSL::Crypto PkgConfig::png)
korun_module(wizard USES ide llm LIBRARIES pugixml::pugixml)
korun_module(chat USES queue)

korun_module(ops USES chat executors fleet observe wizard LIBRARIES PkgConfig::cmark)

korun_module(compat USES ops)

korun_module(faces/tui USES ops LIBRARIES PkgConfig::cmark PkgConfig::ncurses PkgConfig::utf8proc)
korun_module(faces/mcp USES compat)
korun_module(faces/acp USES mcp)
korun_module(faces/http USES mcp)
korun_module(faces/cli USES acp http tui LIBRARIES CLI11::CLI11)

add_executable(korun faces/cli/main.cpp)
target_link_libraries(korun PRIVATE korun_cli)
target_precompile_headers(korun REUSE_FROM korun_precompiled)
install(TARGETS korun)

korun_embed_folder(lang/support)
korun_embed_web(korun_http)
file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/embedded/config/version.inc CONTENT "\"${PROJECT_VERSION}\"\n")
# Asio has fences, which ThreadSanitizer does not follow.
target_compile_options(korun_server PRIVATE -Wno-tsan)
install(FILES ${CMAKE_SOURCE_DIR}/build/korun-autopilot.vsix ${CMAKE_SOURCE_DIR}/build/korun-autopilot.json
  DESTINATION share/korun OPTIONAL)
